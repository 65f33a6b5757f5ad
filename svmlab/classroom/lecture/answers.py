"""Take the answers out of a lesson that is to be handed out, or put them in."""

import re
from dataclasses import replace
from pathlib import Path

from nbformat import NotebookNode

from svmlab._support import course
from svmlab.classroom import secret_regions
from svmlab.classroom.cell_metadata import has_tag, holds_model_answer
from svmlab.classroom.files import read_notebook
from svmlab.classroom.lecture.slides import Lesson, Slide

_ANSWER_FOLD = re.compile(
    r"<details[^>]*>\s*<summary[^>]*>(?:<[^>]*>|[\s*_])*"
    r"(?:(?:Click|Tap|here|for|to|Show|See|Reveal|the|Worked|Model)\s+)*"
    r"(?:Answer|Solution|What you should see|What to expect)",
    flags=re.IGNORECASE,
)
_FOLD_TAG = re.compile(r"<(?P<closing>/?)details\b[^>]*>", flags=re.IGNORECASE)
# An option of a multiple-choice question: its text, and then the folded verdict on it.
_OPTION = re.compile(
    r"<details\s(?:[^>]*\s)?name=[^>]*>\s*<summary[^>]*>(.*?)</summary>.*?</details>",
    flags=re.DOTALL | re.IGNORECASE,
)
_SOLUTION_CALL = re.compile(r"^(svmlab\.)?solution\(.*\) *(#.*)?$", flags=re.MULTILINE)
_CHECK_CALL = re.compile(r"^check\((\w+)\)", flags=re.MULTILINE)
_STUB = "..."
_STILL_TO_DO = "return ..."  # the body of an exercise that has not been answered
_SHOWN = "shown"  # a key of a code cell's metadata: its text without the answer


def remove(lesson: Lesson) -> None:
    """Leave only the tasks. Answers in code must still run, so `hide` takes those out later."""
    secret_regions.require_sound_markers(lesson.notebook, lesson.path.name)
    stubs = _exercise_stubs(lesson)
    for cell in lesson.notebook.cells:
        if cell.cell_type == "code":
            cell.source = stubs.get(cell.id, _SOLUTION_CALL.sub("", cell.source))
            cell.metadata[_SHOWN] = _without_secrets(cell)
        else:
            task = _without_answers(_without_secrets(cell))
            if task != cell.source:
                cell.metadata.pop("moves", None)  # They would make a figure show the answer.
            cell.source = task


def remove_from_slide(slide: Slide) -> None:
    """Take the answers out of the text that only a slide has, which is in no cell's source."""
    for number, piece in enumerate(slide.pieces):
        if piece.text is not None:
            is_secret = has_tag(slide.lesson.notebook.cells[piece.index], "solution")
            text = _STUB if is_secret else _without_answers(piece.text)
            slide.pieces[number] = replace(piece, text=text)


def _exercise_stubs(lesson: Lesson) -> dict[str, str]:
    """Return the text of each exercise, by its cell's id, as the course has it.

    In an edition, an exercise that is still to be done stays as the lecturer has worded it.
    """
    origin = lesson.notebook.metadata.get("svmlab", {}).get("origin")
    number = course.number_of(Path(origin or lesson.path))
    stubs = {
        cell.id: cell.source
        for original in course.lessons()
        if course.number_of(original) == number
        for cell in read_notebook(original).cells
        if has_tag(cell, "exercise")
    }
    for cell in lesson.notebook.cells:
        if origin and _STILL_TO_DO in cell.source:
            stubs.pop(cell.id, None)
    return stubs


def _without_secrets(cell: NotebookNode) -> str:
    if has_tag(cell, "solution"):
        return ""
    is_solution = cell.metadata.get("nbgrader", {}).get("solution")
    if is_solution and not secret_regions.has_region(cell.source, (secret_regions.SOLUTION,)):
        # With no markers, nbgrader treats the whole cell as the answer.
        return _STUB if holds_model_answer(cell) else str(cell.source)
    if secret_regions.has_region(cell.source):
        return secret_regions.without_regions(cell.source, _STUB)
    return str(cell.source)


def _without_answers(text: str) -> str:
    """Return Markdown without its secret regions, and without its folded answers."""
    text = secret_regions.without_regions(text, _STUB)
    text = _OPTION.sub(r'<p class="option">\1</p>', text)
    while fold := _ANSWER_FOLD.search(text):
        text = text[: fold.start()] + text[_end_of_fold(text, fold.start()) :]
    return text


def _end_of_fold(text: str, start: int) -> int:
    """Return where the fold that opens at `start` closes. It may have others inside it."""
    depth = 0
    for tag in _FOLD_TAG.finditer(text, start):
        depth += -1 if tag["closing"] else 1
        if depth == 0:
            return tag.end()
    return len(text)


def hide(lesson: Lesson) -> None:
    """Once the lesson has run, take out the answers in its code and in what that showed."""
    for cell in lesson.notebook.cells:
        if _SHOWN not in cell.metadata:
            continue
        for output in cell.outputs:
            if "text/markdown" in output.get("data", {}):
                output.data["text/markdown"] = _without_answers(output.data["text/markdown"])
        shown = cell.metadata.pop(_SHOWN)
        if shown != cell.source:
            cell.source = shown
            cell.outputs = []
            if not shown:  # An empty code cell would leave a box on the page.
                cell.cell_type = "markdown"


def add(lesson: Lesson) -> None:
    """Replace each of the course's stubs by its solution."""
    from svmlab.exercises.feedback import catalogue, solution_source  # It loads every check.

    for cell in lesson.notebook.cells:
        checked = _CHECK_CALL.search(cell.source)
        is_stub = has_tag(cell, "exercise") and _STILL_TO_DO in cell.source
        if is_stub and checked and checked[1] in catalogue():
            cell.source = solution_source(checked[1])
