"""The table of marks, in forms from which a spreadsheet makes no formula."""

import csv
import io
from collections.abc import Sequence
from typing import TypeAlias

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from svmlab.classroom.marking.assignment import Homework
from svmlab.classroom.marking.results import Result

Line: TypeAlias = Sequence[str | float]


def table_of(homework: Homework, parts: list[str], results: list[Result]) -> list[Line]:
    """Return a header, and a line for each student. A mark that is not settled is left empty."""
    who = ["name", "platform_id", "student_id", "late"]
    lines: list[Line] = [[*who, "total", "out_of", *parts, "to_mark_by_hand", "feedback", "notes"]]
    for result in results:
        receipt = result.receipt
        late = receipt.used_file is not None and receipt.used_file.late
        feedback = homework.feedback(receipt.key).relative_to(homework.root).as_posix()
        lines.append(
            [
                receipt.name,
                receipt.id,
                result.student_id,
                "late" if late else "",
                "" if result.total is None else result.total,
                result.out_of,
                *(result.scores.get(part, "") for part in parts),
                " ".join(result.to_mark),
                feedback,
                " ".join(result.notes),
            ]
        )
    return lines


def as_csv(lines: Sequence[Line], encoding: str) -> bytes:
    """Return the lines as CSV. Text that looks like a formula gets an apostrophe in front."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_not_a_formula, line) for line in lines)
    return text.getvalue().encode(encoding)


def _not_a_formula(value: str | float) -> str | float:
    if value == "-":  # Moodle writes a lone dash for "never".
        return value
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return value


def as_workbook(lines: Sequence[Line]) -> bytes:
    """Return the lines as xlsx, from which a spreadsheet cannot drop an ID's leading zeros."""
    book = Workbook()
    for row, line in enumerate(lines, 1):
        for column, value in enumerate(line, 1):
            cell = book.active.cell(row, column)
            if isinstance(value, str):
                cell.value = ILLEGAL_CHARACTERS_RE.sub("", value)
                cell.data_type = "s"  # Otherwise text that starts with = is a formula.
            else:
                cell.value = value
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
