"""Merge a new version of a lesson into a student's copy, three ways, by cell id.

The base is the version that the copy came from. Only fingerprints of it are kept: for each cell,
in order, a hash of each of its parts. A part is the student's if it no longer has that hash.
"""

import copy
import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from enum import StrEnum
from typing import TypeAlias

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_markdown_cell, new_raw_cell

# A cell's parts are "source", "outputs", "attachments", and each key of its metadata after a dot.
Hashes: TypeAlias = dict[str, str]
Base: TypeAlias = dict[str, Hashes]
Cells: TypeAlias = Sequence[NotebookNode]

BOTH_CHANGED = (
    "> **svmlab update: two versions of one cell.** You changed it, and so has the course. The "
    "next cell is the course's **new version**, and the one after it is **yours**. Keep either, "
    "or both, and delete this note when you like."
)
DROPPED = (
    "> **svmlab update:** the course no longer has the next cell. It is kept because you changed "
    "it. Delete this note when you like."
)
SKIPPED_ON_SLIDES: dict[str, object] = {"slideshow": {"slide_type": "skip"}}
_WRITTEN_PARTS = "source", ".slides"  # what a person writes: a cell's text, and that of its slides
_SHOWN_PREFIX = "new-"
_HASH_DIGITS = 12


class Change(StrEnum):
    """What an update does to a cell, in the words of its report."""

    CORRECTED = "corrected"
    ADDED = "added"
    REMOVED = "removed"
    KEPT = "of yours kept"
    TWO_VERSIONS = "in two versions"
    SET_ASIDE = "kept as text"
    BROUGHT_BACK = "brought back"


def shown_id(cell_id: str) -> str:
    """Return the id of the course's version of a cell, when it is shown beside the student's."""
    return _SHOWN_PREFIX + cell_id


def original_id(cell: NotebookNode) -> str:
    """Return the id that a cell has in the course, even if it is a shown version."""
    return str(cell.id.removeprefix(_SHOWN_PREFIX))


def note_id(cell_id: str) -> str:
    """Return the id of the note about a cell."""
    return f"note-{cell_id}"


def fresh_id() -> str:
    """Return a random id, such as a new cell gets."""
    return str(new_raw_cell().id)


def note_cell(text: str, about: NotebookNode) -> NotebookNode:
    """Return a note to the student, to stand above a cell."""
    metadata = copy.deepcopy(SKIPPED_ON_SLIDES)
    note: NotebookNode = new_markdown_cell(text, id=note_id(about.id), metadata=metadata)
    return note


def fingerprint(cells: Cells) -> Base:
    """Return what a later merge must know about these cells."""
    return {cell.id: _hashes(cell) for cell in cells}


def _hashes(cell: NotebookNode) -> Hashes:
    text = "\n".join(line.rstrip() for line in cell.source.strip().splitlines())
    parts = {f".{key}": value for key, value in cell.metadata.items()}
    parts["outputs"] = cell.get("outputs")
    parts["attachments"] = cell.get("attachments")
    parts["source"] = cell.cell_type, text
    return {name: _hash(part) for name, part in parts.items() if part}


def _hash(part: object) -> str:
    return hashlib.sha256(json.dumps(part, sort_keys=True).encode()).hexdigest()[:_HASH_DIGITS]


def merge(base: Base, mine: Cells, new: Cells) -> tuple[list[NotebookNode], Counter[Change]]:
    """Return the merged cells, and a count of each thing that was done. No argument is changed."""
    done = Counter[Change]()
    latest = fingerprint(new)
    if list(latest.items()) == list(base.items()):
        return list(mine), done

    mine = copy.deepcopy(list(mine))
    _give_back_ids(mine, base, latest)
    mine = _without_outdated_versions(mine, base, latest)
    course = {cell.id: copy.deepcopy(cell) for cell in new}
    groups = _groups(base, mine, course, done)

    my_ids = [cell.id for cell in mine]
    for cell_id in course.keys() - base.keys() - set(my_ids):
        groups[cell_id] = [course[cell_id]]
        done[Change.ADDED] += 1

    kept_ids = [cell_id for cell_id in course if cell_id in groups]
    merged = groups[None]
    for cell_id in _order(list(base), my_ids, kept_ids):
        merged += groups[cell_id]
    _make_ids_distinct(merged)
    return merged, done


def _groups(
    base: Base, mine: Cells, course: dict[str, NotebookNode], done: Counter[Change]
) -> defaultdict[str | None, list[NotebookNode]]:
    """Return each of the course's cells, merged, with the student's own cells that lie beside it.

    Those follow the course's cell above them. If that has been removed, they go with the next one.
    The group of None is for the top of the notebook.
    """
    groups = defaultdict[str | None, list[NotebookNode]](list)
    above: str | None = None  # the id of the last cell so far that the course still has
    above_was_removed = False
    for_the_next: list[NotebookNode] = []  # the student's cells since a removed one
    for cell in mine:
        was = base.get(cell.id, {})
        if cell.id in course:
            groups[cell.id] = for_the_next + _merged(was, cell, course[cell.id], done)
            above = cell.id
            above_was_removed = False
            for_the_next = []
        elif _has_own_text(cell, was):
            group = for_the_next if above_was_removed else groups[above]
            if was:  # The student edited it, and the course has dropped it.
                group.append(note_cell(DROPPED, about=cell))
            group.append(cell)
            done[Change.KEPT] += 1
        else:  # The course has dropped it, and it has nothing of the student's.
            groups[above] += for_the_next
            above_was_removed = True
            for_the_next = []
            done[Change.REMOVED] += 1
    groups[above] += for_the_next
    return groups


def _give_back_ids(mine: Cells, base: Base, latest: Base) -> None:
    """Recognise the cells of the base that have lost their ids."""
    by_id = {cell.id: cell for cell in mine}
    lost = [cell_id for cell_id in base if cell_id not in by_id]
    for cell_id in lost:
        if shown_id(cell_id) in by_id:  # The student chose the course's version.
            by_id[shown_id(cell_id)].id = cell_id
    # Cutting and pasting a cell, or another editor, can change its id.
    for cell_id in lost:
        if shown_id(cell_id) in by_id:
            continue
        for cell in mine:
            is_stray = cell.id not in base and cell.id not in latest
            if is_stray and _hashes(cell)["source"] == base[cell_id]["source"]:
                cell.id = cell_id
                break


def _without_outdated_versions(mine: Cells, base: Base, latest: Base) -> list[NotebookNode]:
    """Leave out what an earlier merge showed beside a cell, if the course has changed it again."""
    outdated = {}
    for cell in mine:
        if cell.id in base and latest.get(cell.id, {}).get("source") != base[cell.id]["source"]:
            outdated[shown_id(cell.id)] = base[cell.id]
            outdated[note_id(cell.id)] = _hashes(note_cell(BOTH_CHANGED, about=cell))
    return [
        cell for cell in mine if cell.id not in outdated or _has_own_text(cell, outdated[cell.id])
    ]


def _has_own_text(cell: NotebookNode, was: Hashes) -> bool:
    now = _hashes(cell)
    return any(part in now and now[part] != was.get(part) for part in _WRITTEN_PARTS)


def _merged(
    was: Hashes, mine: NotebookNode, new: NotebookNode, done: Counter[Change]
) -> list[NotebookNode]:
    """Merge one cell, part by part. If both sides changed its text, return both, under a note."""
    my_parts = _hashes(mine)
    new_parts = _hashes(new)
    changed_by_course = {part for part in was | new_parts if new_parts.get(part) != was.get(part)}
    # The course's version is taken of each part that the student has left as it was.
    take = {part for part in changed_by_course if my_parts.get(part) == was.get(part)}

    cell = copy.deepcopy(new if "source" in take else mine)
    my_metadata = {key: value for key, value in mine.metadata.items() if f".{key}" not in take}
    new_metadata = {key: value for key, value in new.metadata.items() if f".{key}" in take}
    cell.metadata = from_dict(my_metadata | new_metadata)

    text_is_the_courses = my_parts["source"] in (was.get("source"), new_parts["source"])
    if text_is_the_courses:
        for part in "outputs", "attachments":
            if part in take and part in new:
                cell[part] = new[part]
        if cell != mine:
            done[Change.CORRECTED] += 1
        return [cell]

    done[Change.KEPT] += 1
    if "source" not in changed_by_course:
        return [cell]
    done[Change.TWO_VERSIONS] += 1
    new.id = shown_id(new.id)
    new.metadata.update(copy.deepcopy(SKIPPED_ON_SLIDES))
    # The student's comes last, so that after Run All it is their answer that stands.
    return [note_cell(BOTH_CHANGED, about=cell), new, cell]


def _order(base: list[str], mine: list[str], new: list[str]) -> list[str]:
    """Return the ids of `new`: in the student's order, unless the course has changed its own."""
    old_order = [cell_id for cell_id in base if cell_id in new]
    new_order = [cell_id for cell_id in new if cell_id in base]
    if old_order != new_order:
        return new
    order = [cell_id for cell_id in mine if cell_id in new]
    place = 0  # just after the cell that comes before this one in `new`
    for cell_id in new:
        if cell_id not in order:
            order.insert(place, cell_id)
        place = order.index(cell_id) + 1
    return order


def _make_ids_distinct(cells: Cells) -> None:
    """Rename a shown version or note that the student edited, when another takes its id."""
    last_with_id = {cell.id: cell for cell in cells}
    for cell in cells:
        if last_with_id[cell.id] is not cell:
            cell.id = fresh_id()
