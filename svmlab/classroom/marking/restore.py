"""Put a student's answers back into the notebook that was handed out."""

import copy
import json
import re
from typing import Any

from nbformat.v4 import new_code_cell, new_markdown_cell

from svmlab.classroom.marking.collect import MOST_BYTES, File, Student, unpacked

_MOST_CELLS = 500


def restored(student: Student, handout: Any) -> tuple[Any, list[str]]:
    """Return the notebook to mark, and notes on it. With nothing readable, it is the blank one."""
    notes, readable = [], []
    for file in (each for sent in student.files for each in unpacked(sent)):
        try:
            readable.append((_matched(_cells(file), handout), file.path.name))
        except ValueError as error:
            notes.append(f"{file.path.name} {error}.")
    if not readable:
        notebook = copy.deepcopy(handout)
    else:
        # Of several, the one with the most answers. An upload that is sent again sorts later.
        cells, name = max(reversed(readable), key=lambda found: _answers(found[0], handout))
        notebook, notes = _merged(cells, handout)
        notes += [f"Of {len(readable)} notebooks, {name} was marked."] * (len(readable) > 1)
    if notes:
        plain = re.sub(r"[`\n]", " ", " ".join(notes))
        notebook.cells.insert(0, new_markdown_cell(f"**About this submission:** `{plain}`"))
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell{number}"  # The same files must give the same notebook, to be skipped.
    return notebook, notes


def _cells(file: File) -> list[dict[str, Any]]:
    """Return each cell's kind, text and names. Damage to any other part does no harm."""
    if file.size > MOST_BYTES:
        raise ValueError(f"is larger than {MOST_BYTES // 10**6} MB")
    try:
        cells = [
            {
                "code": cell["cell_type"] == "code",
                "text": "".join(cell["source"]).encode(errors="replace").decode(),
                "names": [
                    cell.get("id"),
                    cell.get("metadata", {}).get("nbgrader", {}).get("grade_id"),
                ],
                "pictures": cell.get("attachments", {}),
            }
            for cell in json.loads(file.read())["cells"]
        ]
    except Exception:  # A zip, JSON and the notebook's shape can each fail in several ways.
        raise ValueError("is damaged, or is not a notebook") from None
    if len(cells) > _MOST_CELLS:
        raise ValueError(f"has more than {_MOST_CELLS} cells")
    return cells


def _matched(cells: list[dict[str, Any]], handout: Any) -> list[dict[str, Any]]:
    """Give each cell its `place` in the handout, or None if the student added it."""
    free = dict(enumerate(handout.cells))
    for cell in cells:
        cell["place"] = None
    for same in _same_name, _same_start:  # Some editors drop the names.
        for cell in (cell for cell in cells if cell["place"] is None):
            cell["place"] = next((k for k, given in free.items() if same(cell, given)), None)
            free.pop(cell["place"], None)
    return cells


def _same_name(cell: dict[str, Any], given: Any) -> bool:
    return given.metadata.get("nbgrader", {}).get("grade_id", given.id) in cell["names"]


def _same_start(cell: dict[str, Any], given: Any) -> bool:
    return bool(cell["text"].strip().split("\n")[0] == given.source.strip().split("\n")[0])


def _is_answer(given: Any) -> bool:
    label = given.metadata.get("nbgrader", {})
    return bool(label.get("solution") or not (label.get("locked") or label.get("grade")))


def _answers(cells: list[dict[str, Any]], handout: Any) -> int:
    known = [(c["text"], handout.cells[c["place"]]) for c in cells if c["place"] is not None]
    return sum(1 + (_is_answer(given) and text != given.source) for text, given in known)


def _merged(cells: list[dict[str, Any]], handout: Any) -> tuple[Any, list[str]]:
    notebook = copy.deepcopy(handout)
    added: dict[int, list[Any]] = {}
    place, changed = -1, False
    for cell in cells:
        if cell["place"] is None:
            new: Any = new_code_cell if cell["code"] else new_markdown_cell
            added.setdefault(place, []).append(new(cell["text"]))
            continue
        given = notebook.cells[place := cell["place"]]
        if _is_answer(given):
            given.source = cell["text"]
            given.update({"attachments": cell["pictures"]} if _has_pictures(cell, given) else {})
        elif given.cell_type == "code" and cell["text"].split() != given.source.split():
            changed = True
    missing = set(range(len(handout.cells))) - {cell["place"] for cell in cells}
    for k in filter(lambda k: _is_answer(notebook.cells[k]), missing):
        if notebook.cells[k].cell_type == "code":
            notebook.cells[k].source = ""  # Its stub would replace an answer in another cell.
    rows = ([given, *added.get(k, [])] for k, given in enumerate(notebook.cells))
    notebook.cells = added.get(-1, []) + [cell for row in rows for cell in row]
    notes = ["A test or a given cell had been edited, and was restored."] * changed
    if len(missing) == len(handout.cells):
        return notebook, ["This is not the notebook that was handed out."]
    return notebook, notes + [f"Cells that had been deleted: {len(missing)}."] * bool(missing)


def _has_pictures(cell: dict[str, Any], given: Any) -> bool:
    pictures = cell["pictures"]
    sound = isinstance(pictures, dict) and all(isinstance(p, dict) for p in pictures.values())
    return bool(pictures) and sound and given.cell_type == "markdown"
