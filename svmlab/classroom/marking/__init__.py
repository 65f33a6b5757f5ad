"""Homework. nbgrader makes, marks and records it; these modules feed it, and report."""

import os
import sysconfig
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from traitlets.config.loader import PyFileConfigLoader

from svmlab.classroom import Refusal

if not find_spec("nbgrader"):
    raise Refusal(
        "homework needs nbgrader. In svmlab's folder, run `make marking`, "
        'or `pip install ".[marking]"`.'
    )

_SETTINGS = """\
# svmlab's commands read this file, and so do nbgrader's own, when run in this folder.
from pathlib import Path

c = get_config()
c.CourseDirectory.root = str(Path(__file__).parent)
c.CourseDirectory.db_url = f"sqlite:///{Path(__file__).parent / 'gradebook.db'}?timeout=120"

c.Contained.seconds = 30  # for one cell
c.Contained.total_seconds = 300  # for one submission
c.Contained.megabytes = 2000

c.Autograde.autograde_preprocessors = [
    "svmlab.classroom.marking.contained.Contained",
    "nbgrader.preprocessors.LimitOutput",
    "nbgrader.preprocessors.SaveAutoGrades",
    "nbgrader.preprocessors.AssignLatePenalties",
]
c.GenerateFeedback.preprocessors = [
    "nbgrader.preprocessors.GetGrades",
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbgrader.preprocessors.ClearMarkScheme",
    "svmlab.classroom.marking.contained.AsText",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
]
c.ClearSolutions.code_stub = {"python": "...  # Your answer goes here."}
c.ClearSolutions.text_stub = "*Your answer goes here.*"
"""


def converter(kind: Any, root: Path, assignment: str, student: str = "*") -> Any:
    """Return one of nbgrader's steps, with the course folder's settings. A new folder gets some."""
    from nbgrader.coursedir import CourseDirectory

    # nbgrader runs the command `alembic`, and this environment may not have been activated.
    if not os.environ.get("PATH", "").startswith(scripts := sysconfig.get_path("scripts")):
        os.environ["PATH"] = scripts + os.pathsep + os.environ.get("PATH", "")
    if not (file := root / "nbgrader_config.py").exists():
        file.write_text(_SETTINGS, encoding="utf-8")
    config = PyFileConfigLoader(str(file)).load_config()
    config.CourseDirectory.update(root=str(root), assignment_id=assignment, student_id=student)
    return kind(coursedir=CourseDirectory(config=config), config=config, force=True)
