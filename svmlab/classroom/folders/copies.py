"""One lesson in a student's folder: the version that it came from, and its update."""

import json
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from nbformat import NotebookNode

from svmlab._support import course
from svmlab._support.course import Edition
from svmlab.classroom import UsageError
from svmlab.classroom.files import notebook_bytes, parse_notebook, read_notebook, write_whole
from svmlab.classroom.folders.data_files import DataFiles
from svmlab.classroom.folders.merge import Base, Change, fingerprint, merge
from svmlab.classroom.folders.runnable import made_runnable


def _base_file(copy: Path) -> Path:
    return copy.parent / course.BASES / f"{copy.stem}.json"


def note_base(lesson: Path, copy: Path) -> None:
    """Record the version that a fresh copy was made from."""
    notebook = read_notebook(lesson)
    if "base" in notebook.metadata.get("svmlab", {}):  # An edition's notebook holds its own.
        return
    base = fingerprint(notebook.cells)
    _base_file(copy).parent.mkdir(parents=True, exist_ok=True)
    write_whole(_base_file(copy), json.dumps(base).encode())


def stamp(notebook: NotebookNode, base: NotebookNode | None = None) -> None:
    """Write into a notebook the version that it came from: `base`, or else itself as it is now."""
    cells = (base or notebook).cells
    notebook.metadata.setdefault("svmlab", NotebookNode())["base"] = json.dumps(fingerprint(cells))


@cache
def _first_release() -> dict[str, Base]:
    return dict(json.loads(Path(__file__).with_name("first_release.json").read_bytes()))


def base_of(copy: Path, notebook: NotebookNode) -> Base:
    """Return the version that a copy came from.

    An update writes that into the notebook itself. So it stays right when an editor saves an older
    page over the file, or a backup is put back.
    """
    stamped = notebook.metadata.get("svmlab", {}).get("base")
    if stamped:  # It is text, because the cells' order matters, and saving sorts a notebook's keys.
        return dict(json.loads(stamped))

    candidates: list[Base] = []
    with suppress(OSError, ValueError):
        candidates.append(json.loads(_base_file(copy).read_bytes()))
    candidates.append(_first_release().get(copy.name, {}))  # Its folders recorded nothing.
    ids = {cell.id for cell in notebook.cells}
    # The right one is the one that has the most of the copy's cells.
    return max(candidates, key=lambda base: len(ids & base.keys()))


@dataclass(frozen=True)
class Update:
    """A copy's content as it was read and as it should be, and a count of what was `done`."""

    old: bytes
    new: bytes
    done: Counter[Change]

    @property
    def summary(self) -> str:
        """One line, such as "cells: 2 corrected, 1 added"."""
        counts = [f"{self.done[change]} {change}" for change in Change if self.done[change]]
        return f"cells: {', '.join(counts) or 'rearranged'}"


def update_for(lesson: Path, copy: Path) -> Update | None:
    """Return the update that a copy needs, if it needs one."""
    old = copy.read_bytes()
    if old == lesson.read_bytes():
        return None
    mine = parse_notebook(old, copy.name)
    new = read_notebook(lesson)
    cells, done = merge(base_of(copy, mine), mine.cells, new.cells)
    # In homework every cell of the student's stays code, since any of them may earn marks.
    if "homework" not in new.metadata.get("svmlab", {}):
        cells, repairs = made_runnable(cells, before=mine.cells, lesson=new.cells)
        done += repairs
    if cells == mine.cells:
        return None
    mine.cells = cells
    stamp(mine, base=new)
    return Update(old, notebook_bytes(mine), done)


def stamp_in(path: Path) -> dict[str, str]:
    """Return what svmlab has written into a notebook's metadata. A damaged one has nothing."""
    try:
        return dict(json.loads(path.read_bytes())["metadata"]["svmlab"])
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def waiting(working: Path, edition: Edition) -> list[str]:
    """Return the numbers or names of the files that an update would change."""
    names = []
    for lesson in edition.notebooks():
        with suppress(UsageError, OSError):  # The update itself will name a damaged one.
            if update_for(lesson, working / edition.name_of(lesson)):
                names.append(course.short_name(lesson))
    data = DataFiles(working)
    for path in edition.data():
        with suppress(OSError):
            if data.needs(edition.name_of(path), path.read_bytes()):
                names.append(edition.name_of(path))
    return names
