"""A command succeeds, or changes nothing. Hand marks outlive any change of the tests."""

import errno
import random
from functools import partial
from pathlib import Path

import nbformat
import pytest
from classes import SMALL_HOMEWORK, notebook_of, save

from svmlab.classroom.cli import main
from svmlab.classroom.marking import contained, grader
from svmlab.classroom.marking.draft import draft_of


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


class Accidents:
    """Makes one of a command's next moves of a file fail. Every file that is written is moved."""

    def __init__(self, monkeypatch):
        self.moves_left = None
        self.error = None
        replace = Path.replace

        def move(path, target):
            if self.moves_left == 0:
                self.moves_left = None
                raise self.error
            if self.moves_left is not None:
                self.moves_left -= 1
            return replace(path, target)

        monkeypatch.setattr(Path, "replace", move)

    def after(self, moves, error):
        self.moves_left = moves
        self.error = error


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.usefixtures("no_kernels")
def test_in_any_class_a_command_that_meets_an_accident_changes_nothing(seed, course, monkeypatch):
    rng = random.Random(seed)
    accidents = Accidents(monkeypatch)
    cells = SMALL_HOMEWORK

    def hand_in(number):
        notebook = course.answered(f"s{number}", why=f"Attempt {rng.random()}.")
        course.hand_in(f"s_{number}_assignsubmission_file/hw.ipynb", notebook)

    for number in range(rng.randint(1, 2)):
        hand_in(number)
    course.mark()
    course.mark_by_hand("s-0", "why", 1.5)
    if rng.random() < 0.5:
        hand_in(rng.randint(1, 2))
        command = course.mark
    else:
        cells = cells | {"more": f"# 1 mark: more\nassert twice({seed}) >= 0"}
        command = partial(course.set_homework, cells)

    before = course.files()
    full_disk = OSError(errno.ENOSPC, "No space left on device")
    error, cause = rng.choice([(full_disk, "No space left"), (KeyboardInterrupt(), "stopped")])
    accidents.after(rng.randrange(20 if command == course.mark else 9), error)
    with pytest.raises(SystemExit, match=cause):
        command()
    assert course.files() == before

    command()
    assert entries(course) == {("s-0", "why"): (1.5, False)}
    assert not (course.root / ".draft").exists()


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.usefixtures("no_kernels")
def test_under_any_changes_hand_marks_stay_on_their_cells(seed, course):
    rng = random.Random(seed)
    cells = SMALL_HOMEWORK | {"unnamed": "# 1 mark\nassert twice(1) == 2"}
    course.set_homework(cells)
    students = "abcde"[: rng.randint(1, 5)]
    with course.gradebook() as book:
        for student in students:
            book.add_student(student)
            book.add_submission("hw", student)
        book.find_comment("why", "hw", "hw", "a").manual_comment = "Say more."
    for student in students:
        for part in "twice", "why", "task1":
            course.mark_by_hand(student, part, rng.random())
    entered = entries(course)
    assert len(entered) == 3 * len(students) + 1

    for _ in range(3):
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
        return generate(homework)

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


def test_a_notebook_that_nbgrader_fails_on_is_left_to_the_marker(course, capsys):
    course.set_homework(SMALL_HOMEWORK | {"test": "# 2 marks: twice\ntwice(1)"})
    course.hand_in("Ann_1_assignsubmission_file/hw.ipynb", course.answered(body="99"))
    course.hand_in("Bob_2_assignsubmission_file/hw.ipynb", course.answered("s2"))
    rows = course.mark()
    assert "left to the marker (1):\n  ann-1: ValueError: partial credit" in capsys.readouterr().out
    assert (rows["Ann"]["total"], rows["Ann"]["to_mark_by_hand"]) == ("", "twice why")
    assert "partial credit" in rows["Ann"]["notes"]
    assert rows["Bob"]["total"] == "2.0"

    course.mark_by_hand("ann-1", "twice", 1)
    course.mark_by_hand("ann-1", "why", 0)
    assert course.mark()["Ann"]["total"] == "1.0"


def test_a_fault_that_is_no_students_changes_nothing(course, monkeypatch):
    def no_kernel(_notebook):
        raise RuntimeError("There is no kernel.")

    monkeypatch.setattr(contained, "manager_for", no_kernel)
    course.hand_in("Ann/hw.ipynb", course.answered())
    before = course.files()
    with pytest.raises(SystemExit, match="nothing was changed: RuntimeError: There is no kernel"):
        course.mark()
    assert course.files() == before


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("gradebook.db", "text " * 99, "gradebook.db cannot be used: file is not a database"),
        ("gradebook.db", None, "gradebook.db is missing"),
        ("nbgrader_config.py", "c = (", "marking/nbgrader_config.py cannot be read"),
        ("received/hw/bob/receipt.json", "{", "receipt.json is damaged"),
        ("received/hw/bob/receipt.json", "{}", "receipt.json is damaged"),
        ("received/hw/bob/receipt.json", '{"files": []}', "receipt.json is damaged"),
        ("hw.xlsx/in the way", "", "cannot write .*marking/hw.xlsx, so nothing was changed"),
    ],
)
@pytest.mark.usefixtures("no_kernels")
def test_a_damaged_course_folder_is_named_and_left_as_it_is(file, content, cause, course):
    path = course.root / file
    path.parent.mkdir(parents=True, exist_ok=True)
    if content is None:
        path.unlink()
    else:
        path.write_text(content)
    course.hand_in("Ann/hw.ipynb", course.answered())
    before = course.files()
    with pytest.raises(SystemExit, match=cause):
        course.mark()
    assert course.files() == before


@pytest.mark.usefixtures("no_kernels")
def test_marks_are_entered_while_late_work_is_marked(course, monkeypatch):
    for student in "Ann_1", "Bob_2":
        course.hand_in(f"{student}_assignsubmission_file/hw.ipynb", course.answered(why="First."))
    course.mark()
    run_nbgrader = grader._run

    def while_someone_marks(key):
        def both(*arguments):
            course.mark_by_hand(key, "why", 1)
            run_nbgrader(*arguments)

        monkeypatch.setattr(grader, "_run", both)

    course.hand_in("Bob_2_assignsubmission_file/hw.ipynb", course.answered(why="Second."))
    while_someone_marks("bob-2")  # The marker is looking at Bob's first attempt.
    with pytest.raises(SystemExit, match="a mark was entered just now"):
        course.mark()
    while_someone_marks("ann-1")
    course.mark()
    assert entries(course) == {("ann-1", "why"): (1, False), ("bob-2", "why"): (1, True)}


def test_a_second_command_is_refused_while_one_is_at_work(course):
    with draft_of(course.root, []) as draft:
        with pytest.raises(SystemExit, match="another svmlab command is at work"):
            course.set_homework()
        assert draft.root.exists()


def test_a_linked_folder_of_data_reaches_the_students_runs(course):
    shared = course.folder / "shared"
    shared.mkdir()
    (shared / "a.txt").write_text("6")
    (course.root / "source/hw/data").symlink_to(shared, target_is_directory=True)
    course.set_homework(SMALL_HOMEWORK | {"test": "# 2 marks\nassert open('data/a.txt')"})
    assert (course.handout.parent / "data/a.txt").read_text() == "6"
    course.hand_in("Ann/hw.ipynb", course.answered())
    assert course.mark()["Ann"]["total"] == "2.0"


@pytest.mark.parametrize("content", ["{", "[]"])
def test_a_damaged_receipt_of_the_first_release_is_named(content, course):
    notebook = save(course.answered(), course.root / "submitted/bob/hw/hw.ipynb")
    notebook.with_name("receipt.json").write_text(content)
    with pytest.raises(SystemExit, match=r"marking/submitted/bob/hw/receipt\.json is damaged"):
        course.mark(files=None)


@pytest.mark.usefixtures("no_kernels")
def test_work_is_marked_again_when_a_data_file_is_renamed(course, capsys):
    data = course.root / "source/hw/a.txt"
    data.write_text("6")
    course.hand_in("Ann/hw.ipynb", course.answered())
    course.mark()
    data.rename(data.with_name("b.txt"))
    course.mark()
    assert capsys.readouterr().out.count("Marking 1; 0 were marked before.") == 2


@pytest.mark.usefixtures("no_kernels")
def test_a_linked_file_is_written_through_and_nothing_is_removed_through_a_link(course):
    table = course.folder / "elsewhere.csv"
    table.write_text("old")
    (course.root / "hw.csv").symlink_to(table)
    data = course.root / "source/hw/data"
    data.mkdir()
    (data / "a.txt").write_text("6")
    (course.handout.parent / "data").symlink_to(data, target_is_directory=True)
    course.set_homework()
    course.hand_in("Ann/hw.ipynb", course.answered())
    course.mark()
    assert (data / "a.txt").read_text() == "6"
    assert "Ann" in table.read_text(encoding="utf-8")


@pytest.mark.usefixtures("no_kernels")
def test_after_a_late_failure_no_notebook_is_run_again(course, capsys):
    course.hand_in("Ann/hw.ipynb", course.answered())
    (course.root / "hw.xlsx").mkdir()
    with pytest.raises(SystemExit, match="cannot write"):
        course.mark()
    assert [path.name for path in (course.root / ".draft").iterdir()] == ["runs"]
    (course.root / "hw.xlsx").rmdir()
    assert course.mark()["Ann"]["total"] == "2.0"
    assert "Marking 0; 1 were marked before" in capsys.readouterr().out


@pytest.mark.usefixtures("no_kernels")
def test_hand_marks_survive_in_a_course_that_recorded_a_second_notebook(course):
    with course.gradebook() as book:
        for name in "a-copy", "z-copy":
            book.add_notebook(name, "hw")
        book.add_student("a")
        book.add_submission("hw", "a")
    course.mark_by_hand("a", "why", 3)
    course.set_homework()
    assert entries(course) == {("a", "why"): (3, False)}


def test_solutions_that_need_a_notebook_which_students_runs_would_lack_are_refused(course):
    save(notebook_of({}), course.root / "source/hw/helper.ipynb")
    with pytest.raises(SystemExit, match="fails with its own solutions"):
        course.set_homework(SMALL_HOMEWORK | {"data": "open('helper.ipynb')"})
