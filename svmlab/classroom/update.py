"""`svmlab update`: bring the current lessons into a student's folder, and lose nothing."""

import shutil
import time
from collections.abc import Container
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

import nbformat

from svmlab import course, record
from svmlab.classroom import Refusal, copies, folder
from svmlab.printing import say

_IF_OPEN = """\
If one of these lessons is open in JupyterLab, choose File > Reload Notebook from Disk. If that tab
has unsaved work, save it instead, answer Overwrite, and run this update again. Nothing is lost."""


def update(working: Path, *, dry_run: bool, held_back: Container[Path] = ()) -> None:
    """Update each lesson, and report on it. One that cannot be updated does not stop the others."""
    if not any((working / lesson.name).exists() for lesson in course.lessons()):
        raise Refusal(f"{working} has no lessons. Name your course folder, or run `svmlab start`.")

    @cache
    def backups() -> Path:
        parent = working / "backups"
        parent.mkdir(exist_ok=True)
        return Path(mkdtemp(prefix=time.strftime("%Y-%m-%d_%H%M_"), dir=parent))

    last, changed, failed = folder.last_lesson(working), [], []
    for lesson in course.notebooks():
        copy = working / lesson.name
        if lesson in held_back and not copy.exists():
            continue
        try:
            merged, report = copies.updated(lesson, copy) if copy.exists() else (None, "new")
            if merged and not dry_run:
                shutil.copy2(copy, backups())
                copies.replace(copy, nbformat.v4.writes(merged) + "\n")
            elif report == "new" and not dry_run:
                folder.add_lesson(lesson, copy)
            changed += [report] if merged or report == "new" else []
        except (Refusal, OSError) as error:
            report = f"LEFT ALONE: {getattr(error, 'strerror', None) or error}"
            failed.append(lesson.name)
        say(f"{lesson.name:28} {report}")

    if dry_run:
        say("This was a dry run. Nothing has been changed.")
    elif changed:
        record.note_lesson(last)  # The files' new times are not the student's work.
        if backups.cache_info().currsize:
            say(f"\nYour lessons, as they were, are in {backups()}\n{_IF_OPEN}")
        if any("two versions" in report for report in changed):
            say('To find the cells that have two versions, search a lesson for "svmlab update".')
    if failed:
        raise Refusal(
            f"could not update {', '.join(failed)}. To get a fresh copy of a damaged lesson, "
            "rename yours, and run this again."
        )
