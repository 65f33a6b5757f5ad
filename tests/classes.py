"""Made-up submissions of a homework, for the tests and the benchmark of marking."""

import re
from pathlib import Path

import nbformat

SOURCES = Path(__file__).parents[1] / "instructors"


def submission(root, name, student, **answers):
    """Return the handout with its solutions filled in, but for the functions in `answers`."""
    source = {cell.id: cell.source for cell in nbformat.read(SOURCES / f"{name}.ipynb", 4).cells}
    notebook = nbformat.read(root / "release" / name / f"{name}.ipynb", 4)
    for cell in notebook.cells:
        cell.source = cell.source.replace("your ID", student)
        if found := re.match(r"def (\w+)", cell.source):
            cell.source = answers.get(found[1], source[cell.id])
    return notebook
