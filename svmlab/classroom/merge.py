"""Merge a new version of a lesson into a student's copy, three ways, by cell id.

The base is the version that the copy came from. Only fingerprints of it are kept: for each cell,
in order, a hash of each of its parts. A part is the student's if it no longer has that hash.
"""

import copy
import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_markdown_cell, new_raw_cell

Base = dict[str, dict[str, str]]
Cells = Sequence[NotebookNode]

BOTH_CHANGED = (
    "> **svmlab update: two versions of one cell.** You changed it, and so has the course. The "
    "next cell is the course's **new version**, and the one after it is **yours**. Keep either, "
    "or both, and delete this note when you like."
)
DROPPED = (
    "> **svmlab update:** the course no longer has the next cell. It is kept because you changed "
    "it. Delete this note when you like."
)


def _hashes(cell: NotebookNode) -> dict[str, str]:
    text = "\n".join(line.rstrip() for line in cell.source.strip().splitlines())
    parts = {f".{key}": value for key, value in cell.metadata.items()}
    parts |= {key: cell.get(key) for key in ("outputs", "attachments")}
    parts["source"] = cell.cell_type, text
    return {
        name: hashlib.sha256(json.dumps(part, sort_keys=True).encode()).hexdigest()[:12]
        for name, part in parts.items()
        if part
    }


def fingerprint(cells: Cells) -> Base:
    """Return what a later merge must know about these cells. A metadata key starts with a dot."""
    return {cell.id: _hashes(cell) for cell in cells}


def merge(base: Base, mine: Cells, new: Cells) -> tuple[list[NotebookNode], Counter[str]]:
    """Return the merged cells, and a count of each thing that was done. No argument is changed."""
    latest, done = fingerprint(new), Counter[str]()
    if list(latest.items()) == list(base.items()):
        return list(mine), done
    mine = _recognised(base, latest, copy.deepcopy(list(mine)))
    course, present = {cell.id: copy.deepcopy(cell) for cell in new}, {cell.id for cell in mine}

    # Each cell of the course heads a group, with the student's own cells that lie beside it.
    groups = defaultdict[str | None, list[NotebookNode]](list)
    anchor, adrift, waiting = None, False, list[NotebookNode]()
    for cell in mine:
        was = base.get(cell.id, {})
        if cell.id in course:
            groups[cell.id] = waiting + _merged(was, cell, course[cell.id], done)
            anchor, adrift, waiting = cell.id, False, []
        elif not _has_own_text(cell, was):
            groups[anchor] += waiting
            adrift, waiting = True, []  # What followed this cell now goes with the next instead.
            done["removed"] += 1
        else:
            own = [_note(DROPPED, cell), cell] if was else [cell]
            (waiting if adrift else groups[anchor]).extend(own)
            done["of yours kept"] += 1
    groups[anchor] += waiting
    for key in course.keys() - base.keys() - present:
        groups[key] = [course[key]]
        done["added"] += 1

    order = _order(list(base), [cell.id for cell in mine], [key for key in course if key in groups])
    merged = [cell for key in [None, *order] for cell in groups[key]]
    return _distinct(merged), done


def _recognised(base: Base, latest: Base, mine: list[NotebookNode]) -> list[NotebookNode]:
    """Give cells back their ids, and take away what an earlier merge showed if it is outdated."""
    cells = {cell.id: cell for cell in mine}
    lost = [key for key in base if key not in cells]
    for key in lost:
        if shown := cells.get(f"new-{key}"):  # The student chose the course's version.
            shown.id = key
    present = {cell.id for cell in mine}
    for key in lost:  # Cutting and pasting a cell, or another editor, can change its id.
        strays = (c for c in mine if c.id not in base and c.id not in latest)
        same = next((c for c in strays if _hashes(c)["source"] == base[key]["source"]), None)
        if same and key not in present:
            same.id = key
    outdated = {}
    for key in present & base.keys():
        if latest.get(key, {}).get("source") != base[key]["source"]:
            outdated[f"new-{key}"] = base[key]
            outdated[f"note-{key}"] = _hashes(new_markdown_cell(BOTH_CHANGED))
    return [cell for cell in mine if _has_own_text(cell, outdated.get(cell.id, {}))]


def _has_own_text(cell: NotebookNode, was: dict[str, str]) -> bool:
    return any(
        _hashes(cell).get(part) not in (was.get(part), None) for part in ("source", ".slides")
    )


def _merged(
    was: dict[str, str], mine: NotebookNode, new: NotebookNode, done: Counter[str]
) -> list[NotebookNode]:
    """Merge one cell, part by part. If both sides changed its text, return both, under a note."""
    ours, theirs = _hashes(mine), _hashes(new)
    take = {p for p in was | theirs if theirs.get(p) != was.get(p) and ours.get(p) == was.get(p)}
    edited = ours["source"] not in (was.get("source"), theirs["source"])
    cell = copy.deepcopy(new if "source" in take else mine)
    cell.metadata = from_dict(
        {key: value for key, value in mine.metadata.items() if f".{key}" not in take}
        | {key: value for key, value in new.metadata.items() if f".{key}" in take}
    )
    if edited:
        done["of yours kept"] += 1
    else:
        for part in take & {"outputs", "attachments"} & new.keys():
            cell[part] = new[part]
        done["corrected"] += cell != mine
    if not edited or theirs["source"] == was.get("source"):
        return [cell]
    done["in two versions"] += 1
    # The student's comes last, so that after Run All it is their answer that stands.
    new.id, new.metadata.slideshow = f"new-{new.id}", {"slide_type": "skip"}
    return [_note(BOTH_CHANGED, cell), new, cell]


def _note(text: str, about: NotebookNode) -> Any:
    metadata = {"slideshow": {"slide_type": "skip"}}
    return new_markdown_cell(text, id=f"note-{about.id}", metadata=metadata)


def _order(base: list[str], mine: list[str], new: list[str]) -> list[str]:
    """Return the ids of `new`: in the student's order, unless the course has changed its own."""
    if [key for key in base if key in new] != [key for key in new if key in base]:
        return new
    order = [key for key in mine if key in new]
    for place, key in enumerate(new):
        if key not in order:
            order.insert(order.index(new[place - 1]) + 1 if place else 0, key)
    return order


def _distinct(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Rename a shown version or note that the student edited, when another takes its id."""
    last = {cell.id: cell for cell in cells}
    for cell in cells:
        if last[cell.id] is not cell:
            cell.id = new_raw_cell().id
    return cells
