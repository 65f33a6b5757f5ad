"""Made-up homework and submissions, for the tests and the benchmark of marking."""

import base64
import csv
import io
import re
from contextlib import contextmanager
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from svmlab.classroom.cli import main
from svmlab.classroom.marking.grader import open_database

SOURCES = Path(__file__).parents[1] / "instructors"
SMALL_HOMEWORK = {
    "id": 'STUDENT = "your ID"',
    "question": "md:Double $x$, and say why that is linear.",
    "answer": "def twice(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION",
    "test": (
        "# 2 marks: twice\nassert twice(3) == 6\n"
        "### BEGIN HIDDEN TESTS\nassert twice(77) == 154\n### END HIDDEN TESTS"
    ),
    "why": "md:**3 marks: why.** Write below.\n\nBEGIN SOLUTION\n\nModelAnswer\n\nEND SOLUTION",
}


def submission(root, name, student, **answers):
    """Return the handout with its solutions filled in, but for the functions in `answers`."""
    source = {cell.id: cell.source for cell in nbformat.read(SOURCES / f"{name}.ipynb", 4).cells}
    notebook = nbformat.read(root / "release" / name / f"{name}.ipynb", 4)
    for cell in notebook.cells:
        cell.source = cell.source.replace("your ID", student)
        if found := re.match(r"def (\w+)", cell.source):
            cell.source = answers.get(found[1], source[cell.id])
    return notebook


def notebook_of(cells):
    """Return a notebook from sources by id. Markdown starts with "md:"."""
    made = []
    for cell_id, source in cells.items():
        new = new_markdown_cell if source.startswith("md:") else new_code_cell
        made.append(new(source.removeprefix("md:"), id=cell_id))
    return new_notebook(cells=made)


def save(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(nbformat.v4.writes(notebook), encoding="utf-8")
    return path


def png(colour="red"):
    """Return a small picture, in base 64."""
    content = io.BytesIO()
    Image.new("RGB", (60, 40), colour).save(content, "png")
    return base64.b64encode(content.getvalue()).decode()


def table(root, name):
    """Return the lines of the table of marks, by the student's name."""
    with (root / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


class Course:
    """A marking folder with the small homework, `hw`, in a folder of its own."""

    def __init__(self, folder):
        self.folder = folder
        self.root = folder / "marking"
        self.handout = self.root / "release" / "hw" / "hw.ipynb"

    def set_homework(self, cells=SMALL_HOMEWORK):
        notebook = cells if "nbformat" in cells else notebook_of(cells)
        source = save(notebook, self.folder / "hw.ipynb")
        main(["homework", str(source), "--course", str(self.root)])
        return self

    def answered(self, student="s1", body="x + x", why=None):
        notebook = nbformat.read(self.handout, 4)
        cells = {cell.id: cell for cell in notebook.cells}
        cells["id"].source = f'STUDENT = "{student}"'
        cells["answer"].source = f"def twice(x):\n    return {body}"
        if why is not None:
            cells["why"].source = f"**3 marks: why.** {why}"
        return notebook

    def hand_in(self, path, notebook):
        return save(notebook, self.folder / "in" / path)

    def mark(self, *options, files="in"):
        place = [str(self.folder / files)] if files else []
        main(["mark", "hw", *place, "--course", str(self.root), "--jobs=1", *map(str, options)])
        return table(self.root, "hw")

    @contextmanager
    def gradebook(self):
        with open_database(self.root) as book:
            yield book
            book.db.commit()

    def mark_by_hand(self, key, part, score):
        """Do what Formgrader does when a mark is typed."""
        with self.gradebook() as book:
            grade = book.find_grade(part, "hw", "hw", key)
            grade.manual_score = score
            grade.needs_manual_grade = False

    def files(self):
        """Return what each file holds, and True for a folder, but not an interrupted draft."""
        paths = [path for path in self.root.rglob("*") if ".draft" not in path.parts]
        return {path: path.is_dir() or path.read_bytes() for path in paths}
