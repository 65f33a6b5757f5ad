"""A command succeeds, or changes nothing. Hand marks outlive any change of the tests."""

import random

import nbformat
import pytest
from classes import SMALL_HOMEWORK, notebook_of, save

from svmlab.classroom.cli import main
from svmlab.classroom.marking import grader
from svmlab.classroom.marking.contained import Contained


def changed_tests(cells, rng):
    """Return the homework with a test added, split, corrected, renamed or moved."""
    items = list(cells.items())
    number = rng.getrandbits(20)
    move = rng.choice(["add", "add", "correct", "rename", "move", "drop"])
    if move == "add":
        name = rng.choice(["", f": new{number}"])
        test = f"# 1 mark{name}\nassert twice({number}) == {2 * number}"
        items.insert(rng.randint(3, len(items)), (f"t{number}", test))
    elif move == "move":
        items.insert(3, items.pop())
    cells = dict(items)
    if move == "correct":
        cells["test"] += f"\nassert twice(-{number}) < 1"
    elif move == "rename":
        cells["why"] = f"md:**3 marks: why{number}.**" + cells["why"].partition(".**")[2]
    elif move == "drop":
        del cells[rng.choice(["why", "test"])]
    return cells


def entries(course):
    """Return what has been entered by hand, by the student and the id of the source's cell."""
    source = (course.root / "source/hw/hw.ipynb").read_text(encoding="utf-8")
    cells = nbformat.reads(source, 4).cells
    ids = {cell.metadata.get("nbgrader", {}).get("grade_id"): cell.id for cell in cells}
    found = {}
    with course.gradebook() as book:
        for submission in book.notebook_submissions("hw", "hw"):
            for grade in submission.grades:
                if grade.manual_score is not None:
                    place = submission.student.id, ids[grade.name]
                    found[place] = grade.manual_score, grade.needs_manual_grade
            for comment in submission.comments:
                if comment.manual_comment:
                    found[submission.student.id, ids[comment.name], "text"] = comment.manual_comment
    return found


@pytest.mark.parametrize("seed", range(3))
def test_under_any_changes_hand_marks_stay_on_their_cells(seed, course, monkeypatch):
    monkeypatch.setattr(Contained, "preprocess", lambda _, notebook, where: (notebook, where))
    rng = random.Random(seed)
    cells = SMALL_HOMEWORK | {"unnamed": "# 1 mark\nassert twice(1) == 2"}
    course.set_homework(cells)
    with course.gradebook() as book:
        for student in "abcd":
            book.add_student(student)
            book.add_submission("hw", student)
        book.find_comment("why", "hw", "hw", "a").manual_comment = "Say more."
    for student in "abcd":
        for part in "twice", "why", "task1":
            course.mark_by_hand(student, part, rng.random())
    entered = entries(course)
    assert len(entered) == 13

    for _ in range(8):
        changed = changed_tests(cells, rng)
        if {"why", "test"} <= changed.keys():
            course.set_homework(cells := changed)
        else:
            before = course.files()
            with pytest.raises(SystemExit, match=r"has a hand mark for \w+, which has gone"):
                course.set_homework(changed)
            assert course.files() == before
        assert entries(course) == entered


def test_a_test_is_split_after_marking_and_everyone_is_marked_again(course):
    course.hand_in(
        "Ann_1_assignsubmission_file/hw.ipynb", course.answered(body="abs(2 * x)", why="!")
    )
    course.mark()
    course.mark_by_hand("ann-1", "why", 3)
    assert course.mark()["Ann"]["total"] == "5.0"

    split = {
        "test": "# 1 mark: twice\nassert twice(3) == 6",
        "t2": "# 1 mark\nassert twice(-3) < 0",
    }
    course.set_homework(SMALL_HOMEWORK | split)
    row = course.mark(files=None)["Ann"]
    assert (row["twice"], row["task1"], row["why"], row["total"]) == ("1.0", "0.0", "3.0", "4.0")

    with pytest.raises(SystemExit, match="hand mark of 3 for why, which would now be out of 2"):
        course.set_homework(SMALL_HOMEWORK | {"why": SMALL_HOMEWORK["why"].replace("3", "2")})


def test_hand_marks_follow_questions_that_are_renumbered(course):
    with course.gradebook() as book:
        book.add_student("a")
        book.add_submission("hw", "a")
    course.mark_by_hand("a", "why", 3)
    renumbered = {"first": SMALL_HOMEWORK["why"], "why": SMALL_HOMEWORK["why"].replace("why", "q2")}
    course.set_homework(SMALL_HOMEWORK | renumbered)
    assert entries(course) == {("a", "why"): (3, False)}


def test_a_mark_that_is_entered_meanwhile_is_not_lost(course, monkeypatch):
    with course.gradebook() as book:
        book.add_student("a")
        book.add_submission("hw", "a")
    generate = grader.generate

    def while_someone_marks(homework):
        course.mark_by_hand("a", "why", 1)
        generate(homework)

    monkeypatch.setattr(grader, "generate", while_someone_marks)
    with pytest.raises(SystemExit, match="a mark was entered just now"):
        course.set_homework()
    assert entries(course) == {("a", "why"): (1, False)}


def test_if_the_second_homework_is_refused_the_first_is_not_made(tmp_path):
    good = save(notebook_of(SMALL_HOMEWORK), tmp_path / "good.ipynb")
    bad = save(notebook_of({"a": "x = 1"}), tmp_path / "bad.ipynb")
    with pytest.raises(SystemExit, match="has no marks"):
        main(["homework", str(good), str(bad), "--course", str(tmp_path / "marking")])
    assert not (tmp_path / "marking").exists()


def test_a_homework_that_lacks_its_data_leaves_only_empty_folders_for_it(tmp_path):
    source = save(notebook_of(SMALL_HOMEWORK | {"data": "open('a.csv')"}), tmp_path / "hw.ipynb")
    with pytest.raises(SystemExit, match="Put a file for students in"):
        main(["homework", str(source), "--course", str(tmp_path / "marking")])
    left = sorted((tmp_path / "marking").rglob("*"))
    assert [path.name for path in left] == ["source", "hw", "private"]


def test_a_refusal_leaves_a_folder_with_no_receipts_as_it_was(course):
    save(course.answered(), course.root / "submitted/ann/hw/hw.ipynb")
    before = course.files()
    with pytest.raises(SystemExit, match="names 0 of the files"):
        course.mark("--choose", "absent.ipynb", files=None)
    assert course.files() == before


def test_nbgraders_own_cause_is_given(course):
    notebook = notebook_of(SMALL_HOMEWORK)
    notebook.cells[2].metadata.nbgrader = {"grade": False, "solution": False, "locked": False}
    notebook.cells[2].metadata.nbgrader["schema_version"] = 3
    with pytest.raises(SystemExit, match="Solution region detected in a non-solution cell"):
        course.set_homework(notebook)


def test_a_failure_on_one_student_is_named_and_the_others_are_marked(course):
    course.set_homework(SMALL_HOMEWORK | {"test": "# 2 marks: twice\ntwice(1)"})
    course.hand_in("Ann/hw.ipynb", course.answered(body="99"))
    course.hand_in("Bob/hw.ipynb", course.answered("s2"))
    with pytest.raises(SystemExit, match=r"1 of 2:\s+ann-\w+: ValueError: partial credit"):
        course.mark()
    text = (course.root / "hw.csv").read_text(encoding="utf-8-sig")
    assert '"Ann","","","","",5.0' in text
    assert '"Bob","","s2","",2.0,5.0' in text
