"""The table of marks, from nbgrader's gradebook."""

import csv
import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde
from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from svmlab.classroom import Refusal
from svmlab.classroom.marking import converter
from svmlab.classroom.marking.contained import reason
from svmlab.printing import say

RECEIPT, STAMP = "receipt.json", "marked.sha256"
_STUDENT = re.compile(r"""(?m)^STUDENT *= *["']? *([^"'#\n]*?) *["']? *(#.*)?$""")


def write(root: Path, name: str, keys: list[str]) -> None:
    """Write NAME.csv, and NAME.xlsx, from which a spreadsheet cannot drop leading zeros."""
    handout = nbformat.read(root / "release" / name / f"{name}.ipynb", 4)
    labels = (cell.metadata.get("nbgrader", {}) for cell in handout.cells)
    tasks = {label["grade_id"]: label["points"] for label in labels if label.get("grade")}
    with Gradebook(converter(Autograde, root, name).coursedir.db_url) as book:
        rows = [_row(root, name, key, tasks, book) for key in keys]
    uses = Counter(row["student_id"].casefold() for row in rows)
    for row in rows:
        shared = row["student_id"] and uses[row["student_id"].casefold()] > 1
        row["notes"] = " ".join(row["notes"] + ["Another submission has this ID."] * bool(shared))
    table = [list(rows[0]), *(list(row.values()) for row in rows)]
    try:
        with (root / f"{name}.csv").open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
            writer.writerows(map(_no_formula, line) for line in table)
        _workbook(table).save(root / f"{name}.xlsx")
    except OSError as error:
        raise Refusal(f"cannot write {error.filename}. Close it, and run this again.") from None
    say(f"The marks are in {root / name}.csv and .xlsx, and the feedback in {root / 'feedback'}")
    if waiting := sum(bool(row["to_mark_by_hand"]) for row in rows):
        say(f"{waiting} have answers to mark by hand, in nbgrader. Then run this again.")


def _row(root: Path, name: str, key: str, tasks: dict[str, float], book: Any) -> dict[str, Any]:
    receipt = {"name": key, "id": "", "late": False, "notes": []}
    if (file := root / "submitted" / key / name / RECEIPT).is_file():
        receipt = json.loads(file.read_bytes())
    row: dict[str, Any] = {"name": receipt["name"], "platform_id": receipt["id"], "student_id": ""}
    row |= {"late": "late" * bool(receipt["late"]), "total": "", "out_of": sum(tasks.values())}
    row |= dict.fromkeys([*tasks, "to_mark_by_hand", "feedback"], "") | {"notes": receipt["notes"]}
    marked = root / "autograded" / key / name
    if not (marked / STAMP).is_file():
        return row | {"notes": [*row["notes"], "NOT MARKED: nbgrader failed. See the terminal."]}
    submission = book.find_submission_notebook(name, name, key)
    row |= {grade.name: grade.score for grade in submission.grades if grade.name in tasks}
    row["to_mark_by_hand"] = " ".join(g.name for g in submission.grades if g.needs_manual_grade)
    row["total"] = submission.score - (submission.late_submission_penalty or 0)
    row["feedback"] = f"feedback/{key}/{name}/{name}.html"
    cells = [] if receipt.get("blank") else nbformat.read(marked / f"{name}.ipynb", 4).cells
    for number, cell in enumerate(cells, 1):
        label = cell.metadata.get("nbgrader", {})
        if found := cell.cell_type == "code" and _STUDENT.search(cell.source):
            row["student_id"] = found[1].strip(".")
        if why := reason(cell):
            place = label["grade_id"] if label.get("grade") else f"cell {number}"
            row["notes"].append(f"{place}: {why.rstrip('.:')}.")
    return row


def _no_formula(value: Any) -> Any:
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky else value


def _workbook(table: list[list[Any]]) -> Any:
    book = Workbook()
    for i, line in enumerate(table, 1):
        for j, value in enumerate(line, 1):
            text = isinstance(value, str)
            cell = book.active.cell(i, j, ILLEGAL_CHARACTERS_RE.sub("", value) if text else value)
            cell.data_type = "s" if text else "n"
    return book
