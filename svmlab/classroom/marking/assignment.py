"""Where one assignment's files are, in the course folder. Most places are nbgrader's own."""

import re
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from svmlab.classroom import UsageError
from svmlab.classroom.files import read_notebook

_STAMP = "marked.sha256"


@dataclass(frozen=True)
class Homework:
    """An assignment called `name`. A `key` is a student's name for nbgrader."""

    root: Path
    name: str

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[\w-]+", self.name):
            raise UsageError(
                f"nbgrader cannot use the name {self.name!r}. A homework's name, which is its "
                "notebook's, may have letters, digits, - and _."
            )
        if re.search(r"[][*?%]", str(self.root)):
            raise UsageError(
                f"nbgrader cannot use {self.root}. Give a --course with none of []*?% in its path."
            )

    @property
    def file_name(self) -> str:
        """The name of its notebook, in every folder."""
        return f"{self.name}.ipynb"

    @property
    def source(self) -> Path:
        """The notebook with its solutions. Its data files are beside it."""
        return self.root / "source" / self.name / self.file_name

    @property
    def private(self) -> Path:
        """The folder of files that only the marker's tests may read."""
        return self.source.parent / "private"

    @property
    def handout(self) -> Path:
        """The notebook that students get. The files that go with it are beside it."""
        return self.root / "release" / self.name / self.file_name

    @property
    def earlier(self) -> Path:
        """The folder of the handouts that this one has replaced."""
        return self.root / "earlier" / self.name

    @property
    def received(self) -> Path:
        """The folder of everything handed in, as it came, with a folder for each student."""
        return self.root / "received" / self.name

    def submitted(self, key: str) -> Path:
        """Return the notebook that nbgrader is given."""
        return self.root / "submitted" / key / self.name / self.file_name

    def autograded(self, key: str) -> Path:
        """Return the notebook that nbgrader has run."""
        return self.root / "autograded" / key / self.name / self.file_name

    def stamp(self, key: str) -> Path:
        """Return the file that holds a hash of all that the student's marks came from."""
        return self.autograded(key).with_name(_STAMP)

    def feedback(self, key: str) -> Path:
        """Return the student's page of feedback."""
        return self.root / "feedback" / key / self.name / f"{self.name}.html"

    def output(self, ending: str) -> Path:
        """Return a file of results. The ending ".csv" gives NAME.csv."""
        return self.root / f"{self.name}{ending}"

    @property
    def upload(self) -> Path:
        """The marks for Moodle or Canvas."""
        return self.output("-upload.csv")

    @property
    def feedback_zip(self) -> Path:
        """The feedback for Moodle or Canvas."""
        return self.output("-feedback.zip")

    def file_patterns(self) -> list[str]:
        """Return patterns, from the root, for all the files that a command may read or remove."""
        name = self.name
        return [
            f"source/{name}/**/*",
            f"release/{name}/**/*",
            f"earlier/{name}/*",
            f"received/{name}/*/*",
            f"submitted/*/{name}/**/*",
            f"autograded/*/{name}/{self.file_name}",
            f"autograded/*/{name}/{_STAMP}",
            f"feedback/*/{name}/**/*",
            f"{name}.*",
            self.upload.name,
            self.feedback_zip.name,
        ]

    def remove_uploads(self) -> None:
        """Remove the files to upload, because the marks in them are about to be out of date."""
        self.upload.unlink(missing_ok=True)
        self.feedback_zip.unlink(missing_ok=True)

    def students(self) -> list[str]:
        """Return the key of everyone who has a notebook for nbgrader."""
        notebooks = self.root.glob(f"submitted/*/{self.name}/{self.file_name}")
        return sorted(notebook.parents[1].name for notebook in notebooks)

    def handouts(self) -> list[NotebookNode]:
        """Return every version that students may have been given, with today's first."""
        return [read_notebook(path) for path in [self.handout, *self.earlier.glob("*.ipynb")]]
