"""Nothing that a student wrote is scored without being run or read."""

import base64
import json
import random
import re

import nbformat
import pytest
from classes import SMALL_HOMEWORK, notebook_of, png
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell
from nbgrader.utils import determine_grade

from svmlab.classroom.marking import labels
from svmlab.classroom.marking.assignment import Homework
from svmlab.classroom.marking.attempts import Attempt, Decision
from svmlab.classroom.marking.matching import Handout
from svmlab.classroom.marking.reading import about_cell, flag_old_about, read_work
from svmlab.classroom.marking.receipts import KeptFile
from svmlab.classroom.marking.restore import restored, work_behind


def scribble(notebook, rng):
    """Write in a notebook as students do. Each piece of text is a word that starts with MINE."""
    cells = notebook.cells
    for _ in range(rng.randint(1, 4)):
        word = f"MINE{rng.getrandbits(32):x}"
        place = rng.randrange(len(cells))
        move = rng.choice(["add", "append", "replace", "copy", "retype", "picture", "delete"])
        if move == "add":
            cells.insert(place, rng.choice([new_code_cell, new_markdown_cell, new_raw_cell])(word))
        elif move == "append":
            cells[place].source += f"\n{word}"
        elif move == "replace":
            cells[place].source = word
        elif move == "copy":
            twin = cells[place] | {"source": f"{cells[place].source}\n{word}", "id": word}
            cells.insert(place + 1, nbformat.from_dict(twin))
        elif move == "retype":
            cells[place] = new_markdown_cell(word, id=cells[place].id)
        elif move == "picture":
            pictures = {"my photo.png": {"image/png": word}}
            text = rng.choice(
                ["![a](attachment:my%20photo.png)", '<img src="attachment:my photo.png">']
            )
            cells.insert(place, new_markdown_cell(rng.choice([text, "See."]), attachments=pictures))
        elif len(cells) > 3:
            del cells[place]


def forget_ids_and_metadata(notebook):
    for cell in notebook.cells:
        cell.metadata = {}
        del cell["id"]


def words(notebook):
    return set(
        re.findall(r"MINE\w+", json.dumps([(c.source, c.get("attachments")) for c in notebook]))
    )


def test_wherever_a_student_writes_it_reaches_the_marker(course):
    handout = Handout("hw", Homework(course.root, "hw").handouts())
    for seed in range(300):
        notebook = nbformat.read(course.handout, 4)
        scribble(notebook, random.Random(seed))
        if seed % 3 == 0:
            forget_ids_and_metadata(notebook)
        attempt = Attempt(
            KeptFile(path="hw.ipynb", stored=""), read_work(json.dumps(notebook).encode())
        )
        submitted, _ = restored(Decision(attempt), course.root, handout)

        nbformat.validate(submitted)
        assert words(notebook.cells) <= words(submitted.cells), seed
        (test,) = (cell for cell in submitted.cells if labels.name_of(cell) == "twice")
        assert "MINE" not in test.source
        outside_code_answers = [
            cell
            for cell in submitted.cells
            if labels.name_of(cell) != "cell-answer" and "STUDENT" not in cell.source
            if cell.metadata  # The cell for the ID has none.
        ]
        (written,) = filter(labels.is_written_answer, submitted.cells)
        if words(outside_code_answers):
            assert determine_grade(written)[0] is None, seed  # nbgrader then asks a person.


def test_a_proof_in_an_added_cell_is_marked_by_hand_and_comes_back_in_the_feedback(course):
    notebook = course.answered()
    text = "<!-- Since $2(a+b) = 2a+2b$:\n\n![working](attachment:a.png) ![lost](attachment:b.png)"
    notebook.cells.append(new_markdown_cell(text, attachments={"a.png": {"image/png": png()}}))
    course.hand_in("Ann_1_assignsubmission_file/hw.ipynb", notebook)
    (course.folder / "in/Ann_1_assignsubmission_file/b.png").write_bytes(
        base64.b64decode(png("blue"))
    )

    row = course.mark()["Ann"]
    assert (row["twice"], row["why"], row["total"], row["to_mark_by_hand"]) == (
        "2.0",
        "",
        "",
        "why",
    )
    page = (course.root / row["feedback"]).read_text(encoding="utf-8")
    assert "no total yet" in page
    assert all(part in page for part in (png(), png("blue"), "Since <math"))
    assert not re.search(r"<script|<!--|(src|href)=\"http|twice\(77\)|ModelAnswer", page)

    course.mark_by_hand("ann-1", "why", 2.5)
    assert course.mark(files=None)["Ann"]["total"] == "4.5"
    assert "4.5 out of 5" in (course.root / row["feedback"]).read_text(encoding="utf-8")


def test_a_homework_with_an_unlocked_raw_cell_can_be_handed_in_again(course):
    source = notebook_of(SMALL_HOMEWORK)
    label = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
    source.cells.append(new_raw_cell("Rough work", metadata={"nbgrader": label}))
    course.set_homework(source)
    course.hand_in("Ann/hw.ipynb", course.answered(body="0"))
    assert course.mark()["Ann"]["total"] == "0.0"
    course.hand_in("Ann/hw.ipynb", course.answered())
    assert course.mark()["Ann"]["total"] == "2.0"


def test_a_hand_mark_stands_until_the_work_behind_it_changes(course):
    path = "Ann_1_assignsubmission_file/hw.ipynb"
    course.hand_in(path, course.answered(body="0", why="It respects sums."))
    course.mark()
    course.mark_by_hand("ann-1", "why", 1)

    course.hand_in(path, course.answered(why="It respects sums."))
    assert course.mark()["Ann"]["total"] == "3.0"

    course.hand_in(path, course.answered(why="It respects sums and multiples."))
    row = course.mark()["Ann"]
    assert (row["total"], row["to_mark_by_hand"]) == ("", "why")
    assert "the hand mark of 1 may be for earlier work" in row["notes"]


@pytest.mark.parametrize("keeps_metadata", [True, False])
def test_nobody_is_blamed_for_a_test_that_the_instructor_changed(keeps_metadata, course):
    notebook = course.answered()
    for cell in [] if keeps_metadata else notebook.cells:
        cell.update(metadata={}, id=f"other-{cell.id}")
    course.hand_in("Ann/hw.ipynb", notebook)
    changed = {key: text for key, text in SMALL_HOMEWORK.items() if key != "question"}
    changed["test"] = changed["test"].replace("twice(3) == 6", "twice(4) == 8")
    course.set_homework(changed | {"more": "# 1 mark: zero\nassert twice(0) == 0"})
    row = course.mark()["Ann"]
    assert (row["total"], row["out_of"], row["notes"]) == ("3.0", "6.0", "")


def test_an_edited_cell_that_the_handout_has_dropped_is_not_called_the_cell_above(course):
    today = nbformat.read(course.handout, 4)
    del today.cells[1]
    handout = Handout("hw", [today, nbformat.read(course.handout, 4)])
    notebook = course.answered()
    notebook.cells[1].source += " MINE"
    work = read_work(json.dumps(notebook).encode())
    attempt = Attempt(KeptFile(path="hw.ipynb", stored=""), work)
    submitted, _ = restored(Decision(attempt), course.root, handout)
    (quoted,) = (cell for cell in submitted.cells if "MINE" in cell.source)
    assert quoted.source.startswith("*The student's version of a cell of an earlier handout:*")


def test_a_task_cell_counts(course):
    notebook = notebook_of(SMALL_HOMEWORK | {"plot": "md:Draw it."})
    label = {"grade": False, "solution": False, "locked": True, "task": True, "schema_version": 3}
    notebook.cells[-1].metadata.nbgrader = label | {"grade_id": "plot", "points": 5}
    course.set_homework(notebook)
    course.hand_in("Ann_1_assignsubmission_file/hw.ipynb", course.answered())
    row = course.mark()["Ann"]
    assert (row["total"], row["out_of"], row["to_mark_by_hand"]) == ("", "10.0", "plot")
    course.mark_by_hand("ann-1", "plot", 4)
    assert course.mark()["Ann"]["total"] == "6.0"


def test_work_that_was_not_run_is_left_to_the_marker(course):
    code = "def twice(x):\n    return x + x"
    blank = nbformat.read(course.handout, 4)
    course.hand_in("Ann/hw.ipynb", blank)
    course.hand_in("Ann/mine.ipynb", notebook_of({"a": "twice = lambda x: x + x"}))
    course.hand_in("Bob/hw.ipynb", course.answered("s2"))
    course.hand_in("Bob/written.ipynb", notebook_of({"a": "md:It respects sums."}))
    course.hand_in("Cy/hw.ipynb", blank).with_name("answers.py").write_text(code)
    for name, new_cell in ("Di", new_markdown_cell), ("Ed", new_raw_cell):
        with_text = nbformat.read(course.handout, 4)
        with_text.cells.insert(3, new_cell(code))
        course.hand_in(f"{name}/hw.ipynb", with_text)
    rows = course.mark()
    waiting = {name: row["to_mark_by_hand"] for name, row in rows.items()}
    assert waiting == {"Bob": "why"} | dict.fromkeys(["Ann", "Cy", "Di", "Ed"], "twice why")
    assert "It respects sums." in (course.root / rows["Bob"]["feedback"]).read_text("utf-8")


def test_a_test_that_there_was_no_time_for_is_left_to_the_marker(course):
    settings = course.root / "nbgrader_config.py"
    settings.write_text(settings.read_text().replace("total_seconds = 300", "total_seconds = 0"))
    course.hand_in("Ann/hw.ipynb", course.answered())
    row = course.mark()["Ann"]
    assert (row["total"], row["to_mark_by_hand"]) == ("", "twice")


def test_the_notes_on_a_submission_are_not_work_but_a_students_cell_like_them_is(course):
    notebook = course.answered()
    without_notes = work_behind(notebook)
    notebook.cells.insert(0, about_cell(["A note."]))
    assert work_behind(notebook) == without_notes

    notebook.cells[0].metadata.clear()  # as svmlab 0.1 stored it
    assert read_work(json.dumps(notebook).encode()).earlier_notes == ["A note."]
    flag_old_about(notebook)
    assert work_behind(notebook) == without_notes

    notebook.cells.append(new_markdown_cell("**About this submission:** my proof is here."))
    flag_old_about(notebook)
    assert work_behind(notebook) != without_notes
