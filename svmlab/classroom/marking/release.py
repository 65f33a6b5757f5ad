"""`svmlab homework`: from a notebook with solutions, the files that students get.

All the work is done in a draft of the course folder, which is copied back only if it succeeds.
"""

import copy
import hashlib
import re
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from nbformat import NotebookNode, from_dict
from nbgrader.utils import determine_grade

from svmlab._support.printing import say
from svmlab.classroom import UsageError, secret_regions
from svmlab.classroom.files import notebook_bytes, read_notebook, write_whole
from svmlab.classroom.marking import grader, hand_marks, labels
from svmlab.classroom.marking.assignment import Homework
from svmlab.classroom.marking.contained import Contained, why_it_failed

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_HARMLESS_METADATA = "nbgrader", "tags", "jupyter", "slideshow", "editable", "deletable"


def release(sources: list[Path], root: Path) -> None:
    """Make each homework's handout, and list its files. If one is refused, nothing is changed."""
    homeworks = [_homework_for(source, root) for source in sources]
    with TemporaryDirectory(prefix="svmlab-") as folder:
        draft = Path(folder)
        _copy_settings(root, draft)
        notebooks = [
            _checked_source(source, homework, draft)
            for source, homework in zip(sources, homeworks, strict=True)
        ]

        gradebook_before = _gradebook_contents(root)
        _copy_gradebook(root, draft)
        for homework, notebook in zip(homeworks, notebooks, strict=True):
            _make_draft(notebook, homework, Homework(draft, homework.name))
        if _gradebook_contents(root) != gradebook_before:
            raise UsageError("a mark was entered just now, so nothing was changed. Run this again.")

        root.mkdir(parents=True, exist_ok=True)
        _copy_gradebook(draft, root)
        _copy_settings(draft, root)
        for homework in homeworks:
            _publish(Homework(draft, homework.name), homework)
    for homework in homeworks:
        _list_files(homework)


def _homework_for(source: Path, root: Path) -> Homework:
    if not re.fullmatch(r"[\w-]+", source.stem) or re.search(r"[][*?%]", str(root)):
        raise UsageError(
            f"nbgrader cannot use {root / source.stem}. Name the notebook with letters, digits, - "
            "and _, and choose a --course with none of []*?% in its path."
        )
    return Homework(root, source.stem)


def _copy_settings(origin: Path, target: Path) -> None:
    """Give a course folder with no settings those of another, or else the usual ones."""
    settings = origin / grader.SETTINGS_FILE
    if not (target / grader.SETTINGS_FILE).exists():
        content = settings.read_bytes() if settings.exists() else grader.SETTINGS.encode()
        write_whole(target / grader.SETTINGS_FILE, content)


def _copy_gradebook(origin: Path, target: Path) -> None:
    """SQLite's own copy is one transaction, and is safe while Formgrader has the file open."""
    if (origin / grader.DATABASE_FILE).exists():
        with (
            closing(sqlite3.connect(origin / grader.DATABASE_FILE)) as old,
            closing(sqlite3.connect(target / grader.DATABASE_FILE)) as new,
        ):
            old.backup(new)


def _gradebook_contents(root: Path) -> list[str]:
    if not (root / grader.DATABASE_FILE).exists():
        return []
    with closing(sqlite3.connect(root / grader.DATABASE_FILE)) as database:
        return list(database.iterdump())


def _previous_cells(homework: Homework) -> list[NotebookNode]:
    return list(read_notebook(homework.source).cells) if homework.source.exists() else []


def _checked_source(source: Path, homework: Homework, draft_root: Path) -> NotebookNode:
    """Return the instructor's notebook with its labels, or refuse it with the cause."""
    notebook = _labelled(source, homework.name, _previous_cells(homework))
    _require_solutions_pass(notebook, source, homework, draft_root)
    return notebook


def _make_draft(notebook: NotebookNode, homework: Homework, draft: Homework) -> None:
    """Make the homework in the draft folder, or refuse with the cause."""
    draft.source.parent.mkdir(parents=True, exist_ok=True)
    write_whole(draft.source, notebook_bytes(notebook))
    try:
        with hand_marks.carried_over(draft, _renamed(_previous_cells(homework), notebook.cells)):
            grader.generate(draft)
    except grader.GraderFailure as failure:
        raise UsageError(f"nbgrader could not make {homework.name}: {failure}") from None

    handout = read_notebook(draft.handout)
    for cell in handout.cells:
        secret_regions.drop_unused_pictures(cell, shown=cell.source)
    write_whole(draft.handout, notebook_bytes(handout))
    for file in _files_for_students(homework, handout):
        (draft.handout.parent / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(homework.source.parent / file, draft.handout.parent / file)


def _labelled(source: Path, name: str, previous: list[NotebookNode]) -> NotebookNode:
    """Return the instructor's notebook as nbgrader needs it, with no metadata that could leak."""
    notebook = read_notebook(source)
    secret_regions.require_sound_markers(notebook, str(source))
    notebook.metadata = from_dict({"kernelspec": _KERNEL, "svmlab": {"homework": name}})
    for number, cell in enumerate(notebook.cells, 1):
        if "solution" in cell.metadata.get("tags", []) and "nbgrader" not in cell.metadata:
            if not secret_regions.has_region(cell.source):
                raise UsageError(
                    f"cell {number} of {source} is tagged `solution`, and would be handed out. "
                    "Put its text between BEGIN SOLUTION and END SOLUTION."
                )
            cell.metadata.tags.remove("solution")
        for key in set(cell.metadata) - set(_HARMLESS_METADATA):
            del cell.metadata[key]
    labels.keep_ids(notebook, previous)
    labels.add_labels(notebook, previous, str(source))
    if not any(map(labels.has_marks, notebook.cells)):
        raise UsageError(
            f"{source} has no marks. Start a cell of tests with a line like `# 3 marks`."
        )
    return notebook


def _renamed(old: list[NotebookNode], new: list[NotebookNode]) -> dict[str, str]:
    """Return the new name for each old one, or "" if its cell has gone.

    A cell is known by its id, since questions get renumbered. But when a test is split, its id may
    go to either half, so a test is known by its name if a new cell has that.
    """
    by_id = {cell.id: labels.name_of(cell) for cell in new}
    old_ids = {cell.id for cell in old}
    names_of_new_cells = {labels.name_of(cell) for cell in new if cell.id not in old_ids}
    renamed = {}
    for cell in old:
        name = labels.name_of(cell)
        known_by_name = cell.id not in by_id or not labels.is_for_student(cell)
        if known_by_name and name in names_of_new_cells:
            renamed[name] = name
        else:
            renamed[name] = by_id.get(cell.id, "")
    return renamed


def _require_solutions_pass(
    notebook: NotebookNode, source: Path, homework: Homework, draft_root: Path
) -> None:
    """Refuse a test that the solutions fail, since it would cost every student its marks."""
    data_folder = homework.source.parent
    trial = copy.deepcopy(notebook)
    with TemporaryDirectory(prefix="svmlab-") as folder:
        if data_folder.is_dir():
            shutil.copytree(data_folder, folder, dirs_exist_ok=True)
        where = from_dict({"metadata": {"path": folder}})
        Contained(config=grader.settings_of(draft_root)).preprocess(trial, where)

    for number, cell in enumerate(trial.cells, 1):
        why = why_it_failed(cell) or _marks_lost_to_a_number(cell)
        if not why:
            continue
        message = f"cell {number} of {source} fails with its own solutions: {why}"
        if any(output.get("ename") == "FileNotFoundError" for output in cell.outputs):
            # The one trace that a refusal leaves: the empty folders that its message names.
            homework.private.mkdir(parents=True, exist_ok=True)
            message += (
                f"\nPut a file for students in {data_folder}.\nPut a file for the marker only in "
                f'{homework.private}, and open it as "{homework.private.name}/…".'
            )
        raise UsageError(message)


def _marks_lost_to_a_number(cell: NotebookNode) -> str:
    """nbgrader takes a number at the end of a test for its score. Say if that is not full marks."""
    label = labels.label_of(cell)
    if cell.cell_type != "code" or not label.get("grade") or label.get("solution"):
        return ""
    with suppress(ValueError):  # The number is more than the test is worth.
        score, points = determine_grade(cell)
        if score == points:
            return ""
    return "it ends with a number, which nbgrader would take for its marks"


def _data_files(folder: Path) -> list[Path]:
    """Return the files in a folder, relative to it, without hidden ones and without notebooks."""
    files = [path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file()]
    return [
        file
        for file in files
        if file.suffix != ".ipynb" and not any(part.startswith((".", "__")) for part in file.parts)
    ]


def _files_for_students(homework: Homework, handout: NotebookNode) -> list[Path]:
    """Return the files beside the source that the handout names, itself or by their folder."""
    text = "\n".join(cell.source for cell in handout.cells)

    files = _data_files(homework.source.parent)
    public = [file for file in files if file.parts[0] != homework.private.name]
    return [file for file in public if _is_named(file, text)]


def _is_named(file: Path, text: str) -> bool:
    name = re.escape(file.name)
    patterns = [rf"(?<![\w.-]){name}(?![\w-]|\.\w)"]  # its name, and not part of a longer one
    if len(file.parts) > 1:
        folder = re.escape(file.parts[0])
        patterns.append(rf"[\"'`]{folder}/?[\"'`]")  # "data", or "data/"
        patterns.append(rf"[\"']{folder}/\S*[{{*]")  # "data/set{k}.csv", or "data/*.csv"
    elif file.suffix == ".py":
        patterns.append(rf"(?m)^\s*(import|from) {re.escape(file.stem)}\b")
    return any(re.search(pattern, text) for pattern in patterns)


def _publish(draft: Homework, homework: Homework) -> None:
    """Copy a finished draft's files into the course folder."""
    # The gradebook now has no automatic scores, so every submission must be run again.
    for key in homework.students():
        homework.stamp(key).unlink(missing_ok=True)
    homework.remove_uploads()
    if homework.handout.exists() and homework.handout.read_bytes() != draft.handout.read_bytes():
        replaced = homework.handout.read_bytes()
        homework.earlier.mkdir(parents=True, exist_ok=True)
        write_whole(homework.earlier / f"{hashlib.sha256(replaced).hexdigest()}.ipynb", replaced)
    homework.source.parent.mkdir(parents=True, exist_ok=True)
    write_whole(homework.source, draft.source.read_bytes())
    _publish_handout(draft, homework)


def _publish_handout(draft: Homework, homework: Homework) -> None:
    """Copy in the handout and its files, and remove those that it no longer names."""
    released = homework.handout.parent
    wanted = [Path(homework.file_name), *_data_files(draft.handout.parent)]
    for file in wanted:
        (released / file).parent.mkdir(parents=True, exist_ok=True)
        write_whole(released / file, (draft.handout.parent / file).read_bytes())
    # A file that the instructor put here, and nowhere else, is not ours to remove.
    beside_the_source = {file.name for file in _data_files(homework.source.parent)}
    for file in _data_files(released):
        if file not in wanted and file.name in beside_the_source:
            (released / file).unlink()


def _list_files(homework: Homework) -> None:
    released = homework.handout.parent
    handed_out = [path for path in sorted(released.rglob("*")) if path.is_file()]
    for path in handed_out:
        say(f"Hand out {path}")
    for file in _data_files(homework.source.parent):
        if released / file not in handed_out:
            is_private = file.parts[0] == homework.private.name
            why = "for the marker only" if is_private else "since the handout does not name it"
            say(f"Kept back, {why}: {homework.source.parent / file}")
