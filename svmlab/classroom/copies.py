"""One lesson in a student's folder: the version that it came from, and its update."""

import json
import os
import shutil
import warnings
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat

from svmlab import course, record
from svmlab.classroom import Refusal
from svmlab.classroom.merge import Base, fingerprint, merge

_ACTIONS = "corrected", "added", "removed", "of yours kept", "in two versions"


def read(path: Path) -> Any:
    """Return a notebook whose cells all have ids, or raise a `Refusal` that says why not."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about the ids that it supplies
            notebook = nbformat.reader.reads(path.read_text(encoding="utf-8-sig"))
            notebook = nbformat.convert(notebook, 4)
            notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
            notebook = nbformat.validator.normalize(notebook)[1]
            nbformat.validate(notebook, relax_add_props=True)
    except Exception as error:  # nbformat has no one type for a damaged file.
        cause = str(error).partition("\n")[0][:120]
        raise Refusal(f"cannot be read as a notebook ({cause})") from None
    return notebook


def _base_file(copy: Path) -> Path:
    return copy.parent / record.HIDDEN / "base" / f"{copy.stem}.json"


def note_base(lesson: Path, copy: Path) -> None:
    """Record the version that a fresh copy was made from."""
    _base_file(copy).parent.mkdir(parents=True, exist_ok=True)
    replace(_base_file(copy), json.dumps(fingerprint(read(lesson).cells)))


@cache
def _first_release() -> dict[str, Base]:
    return dict(json.loads(Path(__file__).with_name("first_release.json").read_bytes()))


def base_of(copy: Path, notebook: Any) -> Base:
    """Return the version that a copy came from.

    An update writes that into the notebook itself. So it stays right when an editor saves an older
    page over the file, or a backup is put back.
    """
    # It is text, because the cells' order matters, and a notebook's keys are sorted on saving.
    if stamp := notebook.metadata.get("svmlab", {}).get("base"):
        return dict(json.loads(stamp))
    known = [_first_release().get(copy.name, {})]  # That release's folders record nothing.
    with suppress(OSError, ValueError):
        known.insert(0, json.loads(_base_file(copy).read_bytes()))
    return max(known, key=lambda base: sum(cell.id in base for cell in notebook.cells))


def updated(lesson: Path, copy: Path) -> tuple[Any, str]:
    """Return the merged notebook and a summary, or None if the copy needs nothing."""
    if copy.read_bytes() == lesson.read_bytes():
        return None, "up to date"
    mine, new = read(copy), read(lesson)
    base = base_of(copy, mine)
    cells, done = merge(base, mine.cells, new.cells)
    if cells == mine.cells:
        return None, "up to date"
    mine.cells = cells
    mine.metadata.setdefault("svmlab", {})["base"] = json.dumps(fingerprint(new.cells))
    counts = ", ".join(f"{done[action]} {action}" for action in _ACTIONS if done[action])
    return mine, f"cells: {counts or 'rearranged'}"


def waiting(working: Path) -> list[str]:
    """Return the numbers of the lessons that an update would change."""
    found = []
    for lesson in course.notebooks():
        with suppress(Refusal, OSError):
            found += (
                [lesson.stem.partition("_")[0]] if updated(lesson, working / lesson.name)[0] else []
            )
    return found


def replace(path: Path, text: str) -> None:
    """Write a file so that, whatever happens, it holds all of the old text or all of the new."""
    path = path.resolve()
    with TemporaryDirectory(prefix=".svmlab-", dir=path.parent) as beside:
        draft = Path(beside) / path.name
        with draft.open("w", encoding="utf-8", newline="\n") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
