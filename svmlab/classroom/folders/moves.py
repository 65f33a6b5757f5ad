"""Find a student's notebooks again, when an edition has renamed them or reused their names."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from svmlab._support.course import Edition
from svmlab.classroom import UsageError
from svmlab.classroom.files import read_notebook
from svmlab.classroom.folders import copies
from svmlab.classroom.folders.data_files import DataFiles, free_name_beside

# The share of its cells that a notebook must have in common with the edition's, to be that one.
_SHARE_IF_SAME_NAME = 0.0
_SHARE_IF_RENAMED = 0.5


@dataclass(frozen=True)
class _Identity:
    """What stays the same from one version of a notebook to the next."""

    origin: str | None  # our name for it, if it came from us
    ids: set[str]

    def is_like(self, other: "_Identity", *, least_share: float) -> bool:
        """Whether they share more than this share of their cells' ids, and any origin."""
        if self.origin and other.origin and self.origin != other.origin:
            return False
        n_shared = len(self.ids & other.ids)
        n_in_shorter = min(len(self.ids), len(other.ids))
        return self.ids == other.ids or n_shared > least_share * n_in_shorter


def needed(working: Path, edition: Edition) -> dict[Path, Path]:
    """Return where each notebook must go, so that every name has the right one."""
    if not edition.may_rename:
        return {}
    wanted = {working / edition.name_of(path): _identity(path) for path in edition.notebooks()}
    delivered = [working / name for name in DataFiles(working).names if name.endswith(".ipynb")]
    present = {}
    for path in [*wanted, *delivered]:
        with suppress(UsageError):  # It is absent, or the update will name it as damaged.
            present[path] = _identity(path)

    in_place = [
        path
        for path in wanted
        if path in present and present[path].is_like(wanted[path], least_share=_SHARE_IF_SAME_NAME)
    ]
    loose = [path for path in delivered if path in present and path not in in_place]
    moves = {}
    for place, identity in wanted.items():
        is_damaged = place.exists() and place not in present
        if place in in_place or is_damaged:
            continue
        for path in loose:
            if present[path].is_like(identity, least_share=_SHARE_IF_RENAMED):
                moves[path] = place
                loose.remove(path)
                break
    for place in wanted:
        is_in_the_way = place in present and place not in in_place and place not in moves
        if is_in_the_way:
            moves[place] = free_name_beside(place, "yours")
    return moves


def _identity(path: Path) -> _Identity:
    notebook = read_notebook(path)
    ids = {cell.id for cell in notebook.cells}
    stamp = notebook.metadata.get("svmlab", {})
    if "base" in stamp:  # An editor may have changed the cells' own ids.
        ids = set(copies.base_of(path, notebook))
    return _Identity(stamp.get("origin"), ids)


def make(moves: dict[Path, Path]) -> None:
    """Move the files, and overwrite none. Two may exchange names, so each first steps aside."""
    destinations = {}
    for old, new in moves.items():
        aside = free_name_beside(old, "moving")
        old.rename(aside)
        destinations[aside] = new
    for aside, new in destinations.items():
        new.parent.mkdir(parents=True, exist_ok=True)
        aside.rename(new)
