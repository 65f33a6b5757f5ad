"""Take the cells out of a student's notebook. Damage to any other part of it does no harm."""

import json
import re
from dataclasses import dataclass

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell

from svmlab._support.arrays import Unchecked

_MOST_CELLS = 500
_ABOUT = "**About this submission:**"
PICTURE_TYPES = "image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml"


class Unreadable(ValueError):
    """A file cannot be taken for a notebook. The message follows the file's name."""


@dataclass(frozen=True)
class Work:
    """A student's notebook.

    Attributes
    ----------
    homework : the name of the homework that it says it is, or "".
    earlier_notes : what its `about_cell` said, if it has been marked before.
    """

    cells: list[NotebookNode]
    homework: str
    earlier_notes: list[str]


def about_cell(notes: list[str]) -> NotebookNode:
    """Return the cell that shows the notes on a submission, as plain text, above its work."""
    plain = re.sub(r"[`\n]", " ", " ".join(notes))
    cell: NotebookNode = new_markdown_cell(f"{_ABOUT} `{plain}`")
    return cell


def without_about(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Return a submitted notebook's cells, without its `about_cell`."""
    return [cell for cell in cells if not cell.source.startswith(_ABOUT)]


def read_work(content: bytes) -> Work:
    """Return the text, pictures, id and name of each cell, and nothing else of it."""
    try:
        notebook = json.loads(content)
        cells = [_cell(given) for given in notebook["cells"]]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise Unreadable("is damaged, or is not a notebook") from None
    if len(cells) > _MOST_CELLS:
        raise Unreadable(f"has more than {_MOST_CELLS} cells")

    notes = []
    if cells and cells[0].source.startswith(_ABOUT):  # It has been through an earlier marking.
        notes.append(cells.pop(0).source.removeprefix(_ABOUT).strip(" `"))
    return Work(cells, _text_at(notebook, "metadata", "svmlab", "homework"), notes)


def _cell(given: Unchecked) -> NotebookNode:
    text = "".join(given["source"])
    source = text.encode(errors="replace").decode()  # JSON allows half a character. UTF-8 does not.
    is_code = given["cell_type"] == "code"
    cell: NotebookNode = new_code_cell(source) if is_code else new_markdown_cell(source)
    cell.id = _text_at(given, "id")
    name = _text_at(given, "metadata", "nbgrader", "grade_id")
    cell.metadata = from_dict({"nbgrader": {"grade_id": name}} if name else {})
    if not is_code:
        cell.attachments = from_dict(_pictures(given.get("attachments")))
    return cell


def _text_at(value: Unchecked, *keys: str) -> str:
    """Return the string at these keys of nested dicts, or "" if there is none."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else ""


def _pictures(attachments: Unchecked) -> dict[str, dict[str, str]]:
    pictures: dict[str, dict[str, str]] = {}
    if not isinstance(attachments, dict):
        return pictures
    for name, forms in attachments.items():
        for kind in PICTURE_TYPES:
            if isinstance(forms, dict) and isinstance(forms.get(kind), str | list):
                pictures[name] = {kind: "".join(forms[kind])}
    return pictures
