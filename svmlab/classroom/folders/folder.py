"""The student's working folder: fill it without overwriting, and find a lesson in it."""

from pathlib import Path

from svmlab._support import course, record
from svmlab._support.course import SHIPPED, Edition
from svmlab.classroom import UsageError
from svmlab.classroom.files import read_notebook, write_whole
from svmlab.classroom.folders import copies, moves
from svmlab.classroom.folders.data_files import DataFiles
from svmlab.classroom.folders.merge import fingerprint

DEFAULT = Path("my-course")


def chosen(named: Path | None, *, has_source: bool) -> Path:
    """Return the folder that `start` or `update` means. Inside an edition's folder, that is it.

    But a lecturer who names a source from inside their own edition is trying it as a student.
    """
    if named:
        return named.expanduser().resolve()
    around = record.folder_around(Path.cwd())
    if around is None or course.edition_in(around) == SHIPPED:
        return DEFAULT.resolve()
    if has_source and course.is_lecturers(around):
        return DEFAULT.resolve()
    return around.resolve()


def add_missing(working: Path, edition: Edition) -> tuple[int, int]:
    """Copy in the files that are missing. Return how many notebooks were added, and were there."""
    try:
        working.mkdir(parents=True, exist_ok=True)
        renamed = moves.needed(working, edition).values()  # Those are there, under old names.
        added = 0
        for path in edition.notebooks():
            name = edition.name_of(path)
            if working / name not in renamed and add_lesson(path, working / name):
                added += 1
        data = DataFiles(working)
        for path in edition.data():
            if not (working / edition.name_of(path)).exists():
                data.write(edition.name_of(path), path.read_bytes())
    except OSError as error:
        cause = "it is a file" if working.is_file() else error.strerror
        raise UsageError(f"cannot use {working} as a working folder: {cause}.") from None
    return added, len(edition.notebooks()) - added


def add_lesson(source: Path, target: Path) -> bool:
    """Copy a lesson and record its version, unless the target exists. Say whether it was copied."""
    content = source.read_bytes()
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        file = target.open("xb")  # Fails if anything has that name, so nothing can be overwritten.
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
        copies.note_base(source, target)
    except BaseException:
        target.unlink()  # Half a lesson would pass for the student's own from then on.
        raise
    return True


def add_data_files(source: Path, working: Path) -> None:
    """Copy in the files that go with a homework, apart from notebooks. None is overwritten."""
    for path in sorted(source.rglob("*")):
        target = working / path.relative_to(source)
        if path.is_file() and path.suffix != ".ipynb" and not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            write_whole(target, path.read_bytes())


def require_lessons(working: Path, edition: Edition) -> None:
    """Refuse to update a folder that holds no course, as when its name was mistyped."""
    theirs = [working / edition.name_of(lesson) for lesson in edition.lessons()]
    follows_an_edition = (working / course.SOURCE_NOTE).exists()
    if not follows_an_edition and not any(path.exists() for path in theirs):
        raise UsageError(
            f"{working} has no lessons. Name your course folder, or run `svmlab start`."
        )


def last_lesson(working: Path) -> Path:
    """Return the lesson that was last run or saved, or else the first."""
    lessons = course.lessons_in(working)
    present = [lesson for lesson in lessons if lesson.is_file()]
    newest_first = sorted(present, key=_time_saved, reverse=True)

    note = working / course.HIDDEN / record.LAST_LESSON
    for lesson in newest_first:
        if _is_in_use(lesson, working, note):
            return lesson
    return next(iter(lessons), working)


def _time_saved(path: Path) -> int:
    return path.stat().st_mtime_ns


def _is_in_use(lesson: Path, working: Path, note: Path) -> bool:
    """Whether the note names the lesson, or the lesson was saved after the note was written.

    With no note, it is whether the lesson has been edited.
    """
    if not note.is_file():
        return _is_edited(lesson)
    name = lesson.relative_to(working).as_posix()
    return _time_saved(lesson) > _time_saved(note) or note.read_bytes() == name.encode()


def _is_edited(lesson: Path) -> bool:
    try:
        notebook = read_notebook(lesson)
        return fingerprint(notebook.cells) != copies.base_of(lesson, notebook)
    except UsageError:
        return False


def edition_near(near: Path) -> Edition:
    """Return the edition in which a lesson's number or a plan's name is looked up.

    For a folder that follows a lecturer's, that is the folder itself, with the user's changes.
    """
    for place in near, near / DEFAULT:
        working = record.folder_around(place.absolute())
        if working is not None and course.edition_in(working) != SHIPPED:
            return Edition(working)
    return SHIPPED


def find_notebook(lesson: str, near: Path = Path()) -> Path:
    """Return the notebook at a path, or a lesson by number, preferring the user's own copy."""
    path = near / Path(lesson).expanduser()
    if path.is_file():
        return path.resolve()
    edition = edition_near(near)
    original = notebook_called(lesson, edition)
    if edition == SHIPPED:
        for folder in near / DEFAULT, near, DEFAULT, Path():
            copy = folder / original.name
            if copy.is_file():
                return copy.resolve()
    return original.resolve()


def notebook_called(lesson: str, edition: Edition) -> Path:
    """Return the notebook that has this number, such as "2", or name, now or in our course."""
    for notebook in edition.notebooks():
        if _is_called(lesson, notebook) or lesson == edition.name_of(notebook):
            return notebook
    for notebook, origin in origins(edition).items():
        if _is_called(lesson, Path(origin)):
            return notebook

    lines = [f"there is no lesson or notebook {lesson!r}. The lessons are:"]
    for notebook in edition.lessons():
        lines.append(f"  {notebook.stem.replace('_', '  ', 1)}")
    if edition.plans():
        lines.append(f"The plans are: {', '.join(plan.stem for plan in edition.plans())}.")
    raise UsageError("\n".join(lines))


def _is_called(name: str, notebook: Path) -> bool:
    as_number = name.zfill(2)  # "4" stands for "04".
    return as_number == course.short_name(notebook) or name == notebook.stem


def origins(edition: Edition) -> dict[Path, str]:
    """Return, for each of an edition's notebooks that came from us, our name for it."""
    found = {}
    for path in edition.notebooks():
        origin = copies.stamp_in(path).get("origin")
        if origin:
            found[path] = origin
    return found
