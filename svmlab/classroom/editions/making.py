"""`svmlab edition`: a folder for a lecturer to edit, and our corrections to it."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from svmlab._support import course
from svmlab._support.course import SHIPPED, Edition
from svmlab._support.printing import say
from svmlab.classroom import UsageError
from svmlab.classroom.editions import slide_text
from svmlab.classroom.files import notebook_bytes, read_notebook, write_whole
from svmlab.classroom.folders import bases, folder
from svmlab.classroom.folders.data_files import DeliveredFiles
from svmlab.classroom.lecture.plan_file import LessonPart, read_plan


def make(place: Path, names: Sequence[str]) -> None:
    """Make an edition of some of our notebooks, or of all. An existing one gains those named."""
    chosen = [folder.notebook_called(name, SHIPPED) for name in names]
    _require_free(place)
    already_there = set(folder.origins(Edition(place)).values())  # their original names
    if not already_there:
        chosen = chosen or course.notebooks()
        chosen += course.reference_pages()
    to_add = [path for path in dict.fromkeys(chosen) if path.name not in already_there]
    for path in to_add:
        if (place / path.name).exists():
            raise UsageError(
                f"{place / path.name} exists already. Rename it, or choose a new folder."
            )

    mark(place)
    for path in to_add:
        write_whole(place / path.name, _for_editing(path))
    _add_plans(place)

    added = ", ".join(map(course.short_name, to_add)) or "nothing, since it has those already"
    say(f"Your edition is in {place}. Added: {added}.")
    say(f'Edit it with `svmlab start "{place}"`, and then run `svmlab check "{place}"`.')


def mark(place: Path) -> None:
    """Mark a folder as a lecturer's."""
    marker = place / course.LECTURERS_MARK
    marker.parent.mkdir(parents=True, exist_ok=True)
    marker.touch()


def _require_free(place: Path) -> None:
    is_a_students = (place / course.SOURCE_FILE).exists() or (place / course.BASES).exists()
    if is_a_students or place == course.folder().resolve():
        raise UsageError(f"{place} is a course folder already. Choose a new folder.")


def _add_plans(place: Path) -> None:
    """Give an edition each plan of ours whose lessons it has, unless it has had that plan."""
    our_names = folder.origins(Edition(place)).values()
    numbers = {course.number_of(Path(name)) for name in our_names}
    delivered = DeliveredFiles(place)
    for plan in course.plans():
        name = SHIPPED.name_of(plan)
        is_new = not delivered.was_delivered(name) and not (place / name).exists()
        if is_new and _lessons_of(plan) <= numbers:
            delivered.write(name, plan.read_bytes())


def _lessons_of(plan: Path) -> set[str]:
    return {part.lesson for part in read_plan(plan).parts if isinstance(part, LessonPart)}


def _for_editing(original: Path) -> bytes:
    notebook = read_notebook(original)
    slide_text.into_cells(notebook)
    bases.store_in_metadata(notebook, notebook.cells)
    # Corrections find the notebook by this, even after the lecturer has renamed its file.
    notebook.metadata.svmlab["origin"] = original.name
    return notebook_bytes(notebook)


@contextmanager
def corrections_for(place: Path) -> Iterator[Edition]:
    """Yield the edition that a lecturer's folder is updated from.

    It has the current version of each of our files that the lecturer took, under the name that the
    lecturer has given it.
    """
    originals = {path.name: path for path in course.notebooks()}
    lecturers = Edition(place)
    with TemporaryDirectory() as temporary:
        corrections = Edition(Path(temporary))
        for path, origin in folder.origins(lecturers).items():
            if origin in originals:
                file = corrections.folder / lecturers.name_of(path)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(_for_editing(originals[origin]))
        for plan in course.plans():
            name = SHIPPED.name_of(plan)
            if (place / name).exists() and DeliveredFiles(place).was_delivered(name):
                (corrections.folder / name).parent.mkdir(exist_ok=True)
                shutil.copy(plan, corrections.folder / name)
        yield corrections
