"""Take the answers out of a lesson that is to be handed out, or put them in."""

import re

import nbformat

from svmlab import course
from svmlab.classroom.lecture.slides import Lesson

_WORKED = r"<details[^>]*>\s*<summary>(<b>)?(Worked answer|Solution).*?</details>"
_OPTION = r"<details name=[^>]*>\s*<summary>(.*?)</summary>.*?</details>"
_MARKED = r"(?ms)^([ \t]*)#+ BEGIN (SOLUTION|HIDDEN TESTS).*?#+ END \2"  # nbgrader's marks


def remove(lesson: Lesson) -> None:
    """Leave the tasks alone: an exercise that has been filled in gets its stub back."""
    originals = (path for path in course.lessons() if path.name[:2] == lesson.path.name[:2])
    cells = (cell for path in originals for cell in nbformat.read(path, 4).cells)
    stubs = {cell.id: cell.source for cell in cells if "exercise" in cell.metadata.get("tags", [])}
    for cell in lesson.notebook.cells:
        if "solution" in cell.metadata.get("tags", []):
            cell.metadata["shown"] = None
        elif cell.cell_type == "markdown":
            tasks = re.sub(_WORKED, "", cell.source, flags=re.S)
            cell.source = re.sub(_OPTION, r'<p class="option">\1</p>', tasks, flags=re.S)
        else:
            cell.source = re.sub(r"(?m)^(svmlab\.)?solution\(.*\)$", "", cell.source)
            cell.source = stubs.get(cell.get("id"), cell.source)
            cell.metadata["shown"] = re.sub(_MARKED, r"\1...", cell.source)


def hide(lesson: Lesson) -> None:
    """Once it has run, take out the answers that `remove` had to leave for later cells to use."""
    for cell in lesson.notebook.cells:
        shown = cell.metadata.pop("shown", cell.source)
        cell.source = shown or ""
        if shown is None:
            cell.update(cell_type="markdown", outputs=[])


def add(lesson: Lesson) -> None:
    """Replace each of the course's stubs by its solution."""
    from svmlab.exercises.feedback import catalogue, solution_source

    for cell in lesson.notebook.cells:
        found = re.search(r"(?m)^check\((\w+)\)", cell.source)
        stub = "exercise" in cell.metadata.get("tags", []) and "return ..." in cell.source
        if stub and found and found[1] in catalogue():
            cell.source = solution_source(found[1])
