"""`svmlab mark`: take in the files, have nbgrader mark what is new, and write the results."""

import hashlib
import multiprocessing
import os
import shlex
import shutil
import threading
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from svmlab._support.printing import say
from svmlab.classroom import UsageError
from svmlab.classroom.files import write_whole
from svmlab.classroom.marking import feedback, grader, intake, table, upload
from svmlab.classroom.marking.assignment import Homework
from svmlab.classroom.marking.feedback_page import page_of
from svmlab.classroom.marking.gradebooks import ClassList, read_class_list
from svmlab.classroom.marking.matching import Handout
from svmlab.classroom.marking.owners import Download, read_download
from svmlab.classroom.marking.receipts import Receipt, adopt, read_receipts, take_in
from svmlab.classroom.marking.results import Result, parts_of, read_results


def mark(
    homework: Homework,
    submissions: Path | None,
    *,
    gradebook: Path | None,
    column: str | None,
    choices: list[str],
    jobs: int,
) -> None:
    """Mark a homework. All that can be refused is refused before anything is changed."""
    if not homework.handout.is_file():
        made = ", ".join(sorted(path.name for path in homework.root.glob("release/*")))
        raise UsageError(
            f"{homework.root} has no {homework.name!r}. `svmlab homework` has made these there: "
            f"{made or 'none'}."
        )
    class_list = read_class_list(gradebook, homework.name, column) if gradebook else None
    handout = Handout(homework.name, homework.handouts())
    download = _read_download(submissions, handout) if submissions else None
    receipts = read_receipts(homework)
    _check_class(download, receipts, class_list)
    file_names = _file_names(download, receipts)
    chosen = [intake.file_meant(typed, file_names) for typed in choices]

    for receipt in receipts.values():
        if not receipt.files:
            adopt(homework, receipt)
    if download is not None:
        for person, files in download.files.items():
            take_in(homework, receipts, download.naming, person, files)
    everyone = [receipts[key] for key in sorted(receipts)]
    for name in chosen:
        intake.choose(name, everyone)
    homework.remove_uploads()
    with grader.open_gradebook(homework.root) as book:
        for receipt in everyone:
            intake.submit(homework, receipt, handout, book)

    failures = _run_all(homework, sorted(receipts), jobs)
    with grader.open_gradebook(homework.root) as book:
        results = read_results(homework, book, everyone, failures)
    _write_results(homework, handout, results)
    if class_list is not None:
        _write_upload(homework, results, class_list)
    if failures:
        causes = "".join(f"\n  {key}: {cause}" for key, cause in failures.items())
        raise UsageError(f"nbgrader could not mark {len(failures)} of {len(results)}:{causes}")


def _read_download(place: Path, handout: Handout) -> Download:
    download = read_download(place, handout.name)
    intake.refuse_shared_folders(download, handout)
    intake.refuse_another_homework(download, handout)
    not_started = intake.who_has_not_started(download, handout)
    for person in not_started:
        del download.files[person]
    n_files = sum(map(len, download.files.values()))
    say(f"Students are named {download.naming}: {len(download.files)} of them. Files: {n_files}.")
    _say_list("Have not started", [person.name for person in not_started])
    _say_list("Nobody's, and not marked", [str(file.path) for file in download.strays])
    return download


def _check_class(
    download: Download | None, receipts: dict[str, Receipt], class_list: ClassList | None
) -> None:
    """Refuse a run with no students, or with another class's gradebook."""
    people = [(receipt.person, receipt.naming) for receipt in receipts.values()]
    if download is not None:
        people += [(person, download.naming.name) for person in download.files]
    if not people:
        raise UsageError("nothing has been submitted. Name a folder or a zip of submissions.")
    if class_list is not None:
        upload.require_same_class(people, class_list)


def _file_names(download: Download | None, receipts: dict[str, Receipt]) -> list[str]:
    """Return every name that --choose may give, of the files that are kept or are about to be."""
    names = []
    for receipt in receipts.values():
        for kept in receipt.files:
            names += kept.names_to_choose_by
    if download is not None:
        for files in download.files.values():
            names += [str(file.path) for file in files]
    return names


def _run_all(homework: Homework, keys: list[str], jobs: int) -> dict[str, str]:
    """Have nbgrader mark each submission that has changed. Return the causes of its failures."""
    common = _hash_of([homework.root / grader.SETTINGS_FILE, *homework.source.parent.rglob("*")])
    stamps = {key: _hash_of([homework.submitted(key)], start=common) for key in keys}
    stale = [key for key in keys if not _is_marked(homework, key, stamps[key])]
    say(f"Marking {len(stale)}; {len(keys) - len(stale)} were marked before.")
    if not stale:
        return {}

    say("This runs the students' code. After Ctrl-C, run it again to go on.")
    failures = {}
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(jobs, mp_context=spawn, initializer=_end_with_parent) as pool:
        try:
            causes = pool.map(partial(_run_one, homework), stale, [stamps[key] for key in stale])
            for count, (key, cause) in enumerate(zip(stale, causes, strict=True), 1):
                say(f"{count:4}  {key}: {cause or 'marked'}")
                if cause:
                    failures[key] = cause
        finally:
            pool.shutdown(cancel_futures=True)
    return failures


def _hash_of(paths: list[Path], start: bytes = b"") -> bytes:
    digest = hashlib.sha256(start)
    for path in sorted(filter(Path.is_file, paths)):
        digest.update(path.read_bytes())
    return digest.digest()


def _is_marked(homework: Homework, key: str, stamp: bytes) -> bool:
    return homework.stamp(key).is_file() and homework.stamp(key).read_bytes() == stamp


def _end_with_parent() -> None:
    """Keep a worker from outliving a command that was killed."""

    def wait() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def _run_one(homework: Homework, key: str, stamp: bytes) -> str:
    """Mark one submission. Return the cause if that fails, and otherwise ""."""
    try:
        grader.autograde(homework, key)
    except grader.GraderFailure as failure:
        return str(failure)
    write_whole(homework.stamp(key), stamp)
    return ""


def _write_results(homework: Homework, handout: Handout, results: list[Result]) -> None:
    for result in results:
        page = homework.feedback(result.receipt.key)
        # nbgrader's own feedback has copies of the marker's files beside it.
        shutil.rmtree(page.parent, ignore_errors=True)
        if result.notebook is not None:
            annotated = feedback.annotated(homework.name, result, result.notebook)
            page.parent.mkdir(parents=True, exist_ok=True)
            write_whole(page, page_of(annotated, homework.name, homework.handout.parent).encode())

    lines = table.table_of(homework, list(parts_of(handout.notebook)), results)
    write_whole(homework.output(".csv"), table.as_csv(lines, "utf-8-sig"))
    write_whole(homework.output(".xlsx"), table.as_workbook(lines))
    say(f"The marks are in {homework.output('.csv')} and .xlsx.")
    say(f"The feedback is in {homework.root / 'feedback'}.")

    by_hand = [result for result in results if result.to_mark and not result.receipt.undecided]
    if by_hand:
        say(f"To mark by hand, in Formgrader: {len(by_hand)}. Then run this again.")
    for result in results:
        options = [f"--choose {shlex.quote(path)}" for path in result.receipt.undecided]
        question = f"Which attempt of {result.receipt.name}'s counts?"
        _say_list(f"{question} Run this with one of", options)


def _write_upload(homework: Homework, results: list[Result], class_list: ClassList) -> None:
    prepared = upload.prepare_upload(homework, results, class_list)
    write_whole(homework.upload, prepared.marks)
    write_whole(homework.feedback_zip, prepared.feedback)
    for heading, names in prepared.names_under.items():
        _say_list(heading, names)
    maximum = class_list.entries[0].out_of
    if maximum and maximum != results[0].out_of:
        say(f"The marks are scaled from {results[0].out_of:g} to the gradebook's {maximum:g}.")
    column = class_list.marks_column
    say(f"Upload {homework.upload}, with {prepared.n_marks} new marks for {column!r}.")
    say(f"Upload {homework.feedback_zip} for the feedback.")


def _say_list(heading: str, items: list[str]) -> None:
    if items:
        say(f"{heading} ({len(items)}):" + "".join(f"\n  {item}" for item in items))
