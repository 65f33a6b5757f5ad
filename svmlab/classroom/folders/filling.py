"""Copy into a student's folder the files that it lacks. Nothing is ever overwritten."""

from pathlib import Path

from svmlab._support.course import Edition
from svmlab.classroom import UsageError
from svmlab.classroom.files import write_whole
from svmlab.classroom.folders import bases, moves
from svmlab.classroom.folders.data_files import DeliveredFiles


def add_missing(working: Path, edition: Edition) -> int:
    """Copy in the edition's files that are missing. Return how many notebooks were added."""
    try:
        working.mkdir(parents=True, exist_ok=True)
        # The folder has these notebooks already, under their old names.
        renamed = moves.needed(working, edition).values()
        n_added = 0
        for lesson in edition.notebooks():
            copy = working / edition.name_of(lesson)
            if copy in renamed:
                continue
            was_added = add_lesson(lesson, copy)
            if was_added:
                n_added += 1
        delivered_files = DeliveredFiles(working)
        for path in edition.data():
            name = edition.name_of(path)
            if not (working / name).exists():
                delivered_files.write(name, path.read_bytes())
    except OSError as error:
        cause = "it is a file" if working.is_file() else error.strerror
        raise UsageError(f"cannot use {working} as a working folder: {cause}.") from None
    return n_added


def add_lesson(source: Path, target: Path) -> bool:
    """Copy a lesson and store its base, unless the target exists. Say whether it was copied."""
    content = source.read_bytes()
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        file = target.open("xb")  # Fails if anything has that name, so nothing can be overwritten.
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
        bases.store_in_file(source, target)
    except BaseException:
        target.unlink()  # Half a lesson would pass for the student's own from then on.
        raise
    return True


def add_homework_data(source: Path, working: Path) -> None:
    """Copy in the files that go with a homework, apart from notebooks. None is overwritten."""
    for path in sorted(source.rglob("*")):
        target = working / path.relative_to(source)
        if path.is_file() and path.suffix != ".ipynb" and not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            write_whole(target, path.read_bytes())
