"""A command works in a draft of the course folder, which takes effect whole or not at all.

The draft is in a hidden folder of the course's, so that its files are moved and not copied in.
"""

import json
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from svmlab.classroom import UsageError
from svmlab.classroom.files import write_whole
from svmlab.classroom.marking import database
from svmlab.classroom.marking.database import DATABASE_FILE

_HIDDEN_FOLDER = ".draft"


@dataclass(frozen=True)
class Draft:
    """The working files of one command, on the course folder `course`."""

    course: Path

    @property
    def folder(self) -> Path:
        """Where all the rest is."""
        return self.course / _HIDDEN_FOLDER

    @property
    def root(self) -> Path:
        """The copy of the course folder, which the command may change."""
        return self.folder / "course"

    @property
    def runs(self) -> Path:
        """The notebooks that have been run. They outlast an interruption, and the copy does not."""
        return self.folder / "runs"

    @property
    def old_gradebook(self) -> Path:
        """The gradebook as it was when the command began."""
        return self.folder / DATABASE_FILE

    @property
    def old_files(self) -> Path:
        """Where the course's files are put aside, until all of the new ones are in."""
        return self.folder / "replaced"

    @property
    def undo_list(self) -> Path:
        """What `_undo` needs to know. It exists only while files are being moved."""
        return self.folder / "undo.json"


@contextmanager
def draft_of(course: Path, patterns: list[str]) -> Iterator[Draft]:
    """Give a draft with the gradebook, and with the files that match these patterns.

    If the `with` block succeeds, whatever it changed in `Draft.root` is changed in the course.
    """
    draft = Draft(course)
    with _folder_for(draft):
        _undo(draft)  # The last command may have been killed while it moved its files.
        _copy_in(draft, patterns)
        before = _versions(draft.root)
        yield draft
        after = _versions(draft.root)
        files = sorted(before.keys() | after.keys())
        _apply(draft, changed=[file for file in files if before.get(file) != after.get(file)])


@contextmanager
def _folder_for(draft: Draft) -> Iterator[None]:
    """Make the draft's folder, keep other commands out of it, and remove it at the end."""
    new_parents = [folder for folder in draft.folder.parents if not folder.exists()]
    draft.folder.mkdir(parents=True, exist_ok=True)
    # SQLite's lock works on every system, and ends with the process that holds it.
    with closing(sqlite3.connect(draft.folder / "lock", timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise UsageError(
                f"another svmlab command is at work in {draft.course}. Let it finish first."
            ) from None
        interrupted = False
        try:
            yield
        except KeyboardInterrupt:
            interrupted = True
            raise
        finally:
            lock.close()
            if not interrupted and not draft.undo_list.exists():
                _remove(draft, new_parents)


def _remove(draft: Draft, new_parents: list[Path]) -> None:
    shutil.rmtree(draft.folder, ignore_errors=True)
    for folder in new_parents:
        with suppress(OSError):  # It is not empty.
            folder.rmdir()


def _copy_in(draft: Draft, patterns: list[str]) -> None:
    """Make `Draft.root` afresh, whatever an interrupted command has left."""
    for folder in draft.root, draft.old_files:
        if folder.exists():
            shutil.rmtree(folder)
    draft.root.mkdir()
    for pattern in patterns:
        for path in filter(Path.is_file, draft.course.glob(pattern)):
            copy = draft.root / path.relative_to(draft.course)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, copy)
    draft.old_gradebook.unlink(missing_ok=True)
    if (draft.course / DATABASE_FILE).exists():
        database.copy(draft.course / DATABASE_FILE, draft.old_gradebook)
        shutil.copy(draft.old_gradebook, draft.root)


def _versions(root: Path) -> dict[Path, int]:
    """Return when each file was last written, in nanoseconds, by its path from the root."""
    files = filter(Path.is_file, root.rglob("*"))
    return {file.relative_to(root): file.stat().st_mtime_ns for file in files}


def _apply(draft: Draft, changed: list[Path]) -> None:
    """Change the course's files and its gradebook. If that fails, put everything back."""
    try:
        if draft.old_gradebook.exists():
            # Formgrader may be using the gradebook, so it gets the changed rows, and stays put.
            files = [file for file in changed if file != Path(DATABASE_FILE)]
            gradebook = draft.course / DATABASE_FILE
            with database.merging(gradebook, draft.old_gradebook, draft.root / DATABASE_FILE):
                _move_in(draft, files)
        else:
            _move_in(draft, changed)
        draft.undo_list.unlink()
    finally:
        _undo(draft)


def _move_in(draft: Draft, changed: list[Path]) -> None:
    to_undo = {
        "added": [str(file) for file in changed if not (draft.course / file).exists()],
        "merges": database.count_of_merges(draft.course / DATABASE_FILE),
    }
    write_whole(draft.undo_list, json.dumps(to_undo).encode())
    for file in changed:
        try:
            if (draft.course / file).is_file():
                _move(draft.course / file, draft.old_files / file)
            if (draft.root / file).exists():
                _move(draft.root / file, draft.course / file)
        except OSError as error:
            raise UsageError(
                f"cannot write {draft.course / file}, so nothing was changed: {error.strerror}."
            ) from None


def _undo(draft: Draft) -> None:
    """Take back the moves of a command that did not finish, if there are any."""
    if not draft.undo_list.exists():
        return
    to_undo = json.loads(draft.undo_list.read_bytes())
    # Saving the gradebook is the last step. If that was reached, the command did finish.
    if database.count_of_merges(draft.course / DATABASE_FILE) == to_undo["merges"]:
        for file in map(Path, to_undo["added"]):
            _take_out(file, draft.course)
        for file in _versions(draft.old_files):
            _move(draft.old_files / file, draft.course / file)
    draft.undo_list.unlink()


def _take_out(file: Path, course: Path) -> None:
    """Remove a file that was added to the course, and the folders that were made for it."""
    if (course / file).is_file():
        (course / file).unlink()
    for folder in file.parents:
        with suppress(OSError):  # It is not empty.
            (course / folder).rmdir()


def _move(origin: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    origin.replace(target)
