"""The student's working folder: fill it without overwriting, and find a lesson in it."""

from pathlib import Path

import nbformat

from svmlab import course
from svmlab.classroom import Refusal

DEFAULT = Path("my-course")


def add_lessons(working: Path) -> tuple[int, int]:
    """Copy in the lessons that are missing. Return how many were added, and how many were there."""
    try:
        working.mkdir(parents=True, exist_ok=True)
        added = [_copy_if_new(lesson, working / lesson.name) for lesson in course.lessons()]
    except OSError as error:
        cause = "it is a file" if working.is_file() else error.strerror
        raise Refusal(f"cannot use {working} as a working folder: {cause}.") from None
    return added.count(True), added.count(False)


def _copy_if_new(source: Path, target: Path) -> bool:
    content = source.read_bytes()
    try:
        file = target.open("xb")  # Fails if anything has that name, so nothing can be overwritten.
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
    except BaseException:
        target.unlink()  # Half a lesson would pass for the student's own from then on.
        raise
    return True


def find_notebook(lesson: str) -> Path:
    """Return the notebook at a path, or a lesson by number, preferring the user's own copy."""
    path = Path(lesson).expanduser()
    if not path.is_file():
        wanted = lesson.zfill(2)
        named = [p for p in course.lessons() if wanted in (p.name[:2], p.stem)]
        if not named:
            listing = "".join(f"\n  {p.name[:2]}  {p.stem[3:]}" for p in course.lessons())
            raise Refusal(f"there is no lesson or notebook {lesson!r}. The lessons are:{listing}")
        copies = DEFAULT / named[0].name, Path(named[0].name), named[0]
        path = next(copy for copy in copies if copy.is_file())
    try:
        if path.suffix != ".ipynb":
            raise ValueError("its name does not end in .ipynb")
        nbformat.read(path, as_version=4)
    except Exception as error:  # nbformat has no one type for a damaged file.
        raise Refusal(f"{path} cannot be read as a notebook: {error}") from None
    return path.resolve()
