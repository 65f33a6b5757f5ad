"""What a student gets back: their notebook as it was run, with its marks and comments."""

import copy

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from svmlab.classroom import secret_regions
from svmlab.classroom.marking import labels
from svmlab.classroom.marking.no_html import keep_text_and_pictures
from svmlab.classroom.marking.results import Result

_STILL_TO_MARK = "still to be marked"
_SECRET_KINDS = secret_regions.HIDDEN_TESTS, secret_regions.MARK_SCHEME
MARKS_TAG = "marks"  # of the cells that feedback adds
INSTRUCTORS_TAG = "given"  # of the cells that the instructor wrote


def annotated(name: str, result: Result) -> NotebookNode:
    """Return the marked notebook without its secrets, and with a cell for each mark."""
    cells = [_summary(name, result)]
    for cell in result.notebook.cells:
        cells.append(_without_secrets(cell))
        text = _mark_and_comment(cell, result)
        if text:
            cells.append(_marks_cell(text))
    labels.number_ids(cells)
    metadata = {"kernelspec": result.notebook.metadata.kernelspec}
    notebook: NotebookNode = new_notebook(cells=cells, metadata=metadata)
    return notebook


def _without_secrets(cell: NotebookNode) -> NotebookNode:
    shown = copy.deepcopy(cell)
    shown.metadata = NotebookNode()
    if not labels.is_for_student(cell):
        shown.source = secret_regions.without_regions(cell.source, stub="", kinds=_SECRET_KINDS)
        shown.metadata.tags = [INSTRUCTORS_TAG]
        secret_regions.drop_unused_pictures(shown, shown.source)
    keep_text_and_pictures(shown)
    return shown


def _summary(name: str, result: Result) -> NotebookNode:
    if result.total is None:
        lines = [f"# {name}: no total yet, as a part is {_STILL_TO_MARK}"]
    else:
        lines = [f"# {name}: {result.total:g} out of {result.out_of:g}"]
    lines += ["", "| Part | Marks |", "|---|---|"]
    for cell in filter(labels.has_marks, result.notebook.cells):
        lines.append(f"| `{labels.name_of(cell)}` | {_marks(cell, result)} |")
    if result.penalty:
        lines.append(f"| Lateness | −{result.penalty:g} |")
    return _marks_cell("\n".join(lines))


def _mark_and_comment(cell: NotebookNode, result: Result) -> str:
    paragraphs = []
    name = labels.name_of(cell)
    if labels.has_marks(cell):
        paragraphs.append(f"**`{name}`: {_marks(cell, result)}**")
    if name in result.comments:
        paragraphs.append(f"**Comment:** {result.comments[name]}")
    return "\n\n".join(paragraphs)


def _marks(cell: NotebookNode, result: Result) -> str:
    score = result.scores.get(labels.name_of(cell))
    if score is None:
        return _STILL_TO_MARK
    return f"{score:g} of {labels.label_of(cell).points:g}"


def _marks_cell(text: str) -> NotebookNode:
    cell: NotebookNode = new_markdown_cell(text, metadata={"tags": [MARKS_TAG]})
    return cell
