"""Which lessons a hub gives out, and that no fault in a student's folder bars a login."""

import nbformat
import pytest
from classes import SMALL_HOMEWORK, notebook_of, save

from svmlab._support import course
from svmlab.classroom import hub


@pytest.mark.parametrize(
    ("text", "names", "complaint"),
    [
        ("", "00 gl no", ""),
        ("\ufeff1-2, 06 # not 07\r\nrevision", "00 01 02 06 gl no re", ""),
        ("02_primal.ipynb 99", "00 02 gl no", "names '99', which is no lesson"),
        ("all", " ".join(path.name[:2] for path in course.notebooks()), ""),
        (None, "00 gl no", "cannot be read"),
    ],
)
def test_the_released_lessons(text, names, complaint, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("SVMLAB_RELEASED", str(tmp_path / "released.txt"))
    if text is not None:
        (tmp_path / "released.txt").write_bytes(text.encode())
    assert hub.bring_up_to_date(tmp_path / "mine").name == "00_start_here.ipynb"
    assert " ".join(path.name[:2] for path in sorted(tmp_path.glob("mine/*.ipynb"))) == names
    said = capsys.readouterr().err
    assert complaint in said
    assert bool(said) == bool(complaint)


def test_a_damaged_or_withdrawn_lesson_is_left_alone(tmp_path, monkeypatch):
    hub.bring_up_to_date(tmp_path)
    (damaged := tmp_path / course.lessons()[3].name).write_text("{ my work")
    monkeypatch.setenv("SVMLAB_RELEASED", str(tmp_path / "absent.txt"))
    hub.bring_up_to_date(tmp_path)
    assert damaged.read_text() == "{ my work"
    assert len(list(tmp_path.glob("*.ipynb"))) == len(course.notebooks())


def test_homework_is_corrected_around_the_answers_and_a_source_is_never_given(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("SVMLAB_RELEASED", str(tmp_path / "released.txt"))
    (tmp_path / "released.txt").write_text("hw source")
    save(notebook_of(SMALL_HOMEWORK), tmp_path / "homework/source/source.ipynb")

    def version(path, **cells):
        notebook = notebook_of(cells)
        notebook.metadata.svmlab = {"homework": "hw"}
        save(notebook, tmp_path / path)

    version("homework/hw/hw.ipynb", id="STUDENT = ''", test="old(STUDENT)")
    hub.bring_up_to_date(tmp_path / "mine")
    assert "is held back: it has solutions" in capsys.readouterr().err
    assert not (tmp_path / "mine/source.ipynb").exists()

    version("mine/hw.ipynb", id="STUDENT = 's1'", test="old(STUDENT)")
    version("homework/hw/hw.ipynb", id="STUDENT = ''", test="new(STUDENT)")
    hub.bring_up_to_date(tmp_path / "mine")
    cells = nbformat.read(tmp_path / "mine/hw.ipynb", 4).cells
    assert [cell.source for cell in cells] == ["STUDENT = 's1'", "new(STUDENT)"]


@pytest.mark.parametrize("is_handout", [False, True])
def test_a_model_answer_that_has_no_markers_is_never_given(is_handout, tmp_path, monkeypatch):
    monkeypatch.setenv("SVMLAB_RELEASED", str(tmp_path / "released.txt"))
    (tmp_path / "released.txt").write_text("hw")
    notebook = notebook_of({"answer": "x = 42"})
    notebook.cells[0].metadata.nbgrader = {"solution": True}
    if is_handout:
        notebook.cells[0].metadata.nbgrader["checksum"] = "0"
    save(notebook, tmp_path / "homework/hw/hw.ipynb")
    hub.bring_up_to_date(tmp_path / "mine")
    assert (tmp_path / "mine/hw.ipynb").exists() == is_handout
