"""`read_table`: a student's own file, as features and a target."""

import os
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from svmlab.blame import warn
from svmlab.datasets import numbers
from svmlab.datasets.cells import read_cells
from svmlab.datasets.layout import find_table, is_identifier, same_name
from svmlab.parameters import require_choice

Column = str | int
_TOTALS = {"total", "totals", "grand total", "sum", "mean", "average"}
_MAX_CATEGORIES = 100


def read_table(
    path: str | os.PathLike[str],
    target: Column | None = None,
    *,
    columns: Sequence[Column] | None = None,
    categories: Sequence[Column] = (),
    drop_incomplete: bool = False,
    missing: Collection[str] = numbers.MISSING,
    decimal: str | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    raw: bool = False,
) -> tuple[pd.DataFrame, Any]:
    """Read a CSV, TSV or xlsx file, and return its features as floats, and its target.

    Titles, empty rows and columns, and a saved index are passed over. Anything else that cannot
    be read raises a `ValueError` with its row (as a spreadsheet numbers it), its column, and the
    argument that resolves it. A warning names anything that was assumed.
    The limit is 50 MB, or 5 million cells.

    Parameters
    ----------
    target : the column to predict: its name in any letter case, or its position, such as 0 or −1.
    columns : the features to keep, by name or position. By default, all the other columns.
    categories : columns of categories, kept whether or not they are in `columns`. Each becomes a
        0/1 column for every value. If the target is among them, its labels stay text.
    drop_incomplete : leave out rows with a missing or unreadable value. Their numbers in the file
        are kept in `X.attrs["dropped_rows"]`.
    missing : the words, in any letter case, that mean no value. An empty cell always does.
    decimal, header, sheet, delimiter, encoding : to settle what the file leaves in doubt.
    raw : for a Pipeline. Gaps in the features stay NaN, `categories` stay text, and the index is
        the row's number in the file. `target` may be left out, and then y is None.
    """
    if decimal is not None:
        require_choice("decimal", decimal, (".", ","))
    grid, delimiter = read_cells(path := Path(path).expanduser(), encoding, delimiter, sheet)
    unlabelled = raw and target is None
    known = [*_listed([] if columns is None else columns), *_listed(categories), None][0]
    table = find_table(grid, known if unlabelled else target, header, least=2 - unlabelled)
    names = list(table.columns)
    goal = [] if unlabelled else [_find("target", target, names)]
    as_text = _find_all("categories", categories, names)
    wanted = names if columns is None else [*_find_all("columns", columns, names), *as_text]
    if not (features := [name for name in dict.fromkeys(wanted) if name not in goal]):
        raise ValueError(f"No feature is left beside the target. The columns are {names}.")

    absent = {"", *(word.casefold() for word in _listed(missing))}
    reader = _Reader(table[features + goal], absent, decimal, delimiter, as_text)
    values = {name: reader.column(name, name in goal, raw) for name in features + goal}
    reader.note_totals(table)
    if reader.faults and not drop_incomplete:
        raise ValueError(reader.complaint())
    result = pd.DataFrame(values, index=table.index).drop(index=list(reader.faults))
    if result.empty:
        raise ValueError(f"Every row is incomplete. {reader.complaint()}")
    for name in features * (columns is None):
        if name not in as_text and is_identifier(result[name]):
            warn(f"{name!r} looks like an identifier, but was kept. Choose with columns=[...].")

    result = result if raw else result.reset_index(drop=True)
    parts = [_encoded(result[name], raw) if name in as_text else result[name] for name in features]
    X, y = pd.concat(parts, axis=1), result[goal[0]] if goal else None
    X.attrs = {"dropped_rows": sorted(reader.faults), "file": str(path)}
    if y is not None and y.dtype.kind == "f" and (y % 1 == 0).all() and y.abs().max() < 2**53:
        y = y.astype(np.int64)
    return X, y


@dataclass
class _Reader:
    """Turns columns into values, and notes the first fault in each row."""

    table: pd.DataFrame
    absent: set[str]
    decimal: str | None
    delimiter: str
    as_text: list[str]

    def __post_init__(self) -> None:
        self.faults: dict[int, str] = {}
        self.marks = {name: numbers.evidence(self.table[name][:2000]) for name in self.table}
        votes = sum(self.marks.values(), Counter[str]())
        # With no sign either way, 1.234 has a decimal point, unless semicolons hint at Europe.
        unsigned = None if self.delimiter == ";" else "."
        self.usual = max(".,", key=votes.__getitem__) if votes else unsigned

    def column(self, name: str, is_target: bool, raw: bool) -> Any:
        """Return the column as numbers or, for labels and categories, as text."""
        texts, rows = list(cells := self.table[name]), self.table.index
        gaps = np.array([text.casefold() in self.absent for text in texts])
        for row, text in cells[gaps & (is_target or not raw)].items():
            found = f"{text!r}, which means no value" if text else "no value"
            self.faults.setdefault(row, f"Row {row}, column {name!r} has {found}.")
        if name in self.as_text:  # pandas writes 2 as 2.0, but only in a file with gaps.
            return (cells.str.removesuffix(".0") if raw else cells).mask(gaps).tolist()

        mark = self.decimal or max(own := self.marks[name], key=own.__getitem__, default=self.usual)
        mark = mark or next(iter(numbers.evidence(texts)), None)
        values, unclear = numbers.parse(texts, mark, sure=self.decimal is not None)
        words = np.flatnonzero(np.isnan(values) & ~gaps)
        if 2 * len(words) > np.count_nonzero(~gaps) and not numbers.readings(texts[words[0]]):
            if is_target:
                return texts
            raise ValueError(self._text_column(name, rows[words[0]], texts[words[0]]))
        if unclear is not None:
            both = numbers.readings(texts[unclear])
            raise ValueError(
                f"Row {rows[unclear]}, column {name!r} has {texts[unclear]!r}, which is ambiguous. "
                f'Pass decimal="." if it means {both["."]:g}, or decimal="," if {both[","]:g}.'
            )
        for position in words:
            row, text = rows[position], texts[position]
            why = "has another decimal mark" if numbers.readings(text) else "is not a number"
            why += f". If the values are names, pass categories=[{name!r}]"
            self.faults.setdefault(row, f"Row {row}, column {name!r} has {text!r}, which {why}.")
        return np.where(gaps, np.nan, values)

    def note_totals(self, table: pd.DataFrame) -> None:
        """Note a last row that sums up the others."""
        for row in table.index[-2:]:
            for name, text in table.loc[row].items():
                if text.casefold().rstrip(":") in _TOTALS and (table[name] == text).sum() == 1:
                    self.faults[row] = f"Row {row}, column {name!r} has {text!r}: a summary row."

    def complaint(self) -> str:
        """Return the first fault, and the ways out."""
        rows = sorted(self.faults)
        others = ", ".join(map(str, rows[1:6])) + (", …" if len(rows) > 6 else "")
        more = f" In all, {len(rows):,} rows have a fault; the next: {others}." if others else ""
        return (
            f"{self.faults[rows[0]]}{more} Mend the file, pass drop_incomplete=True to leave out "
            "such rows, or leave out the column with columns=[...]."
        )

    def _text_column(self, name: str, row: int, text: str) -> str:
        fault = f"not numbers: row {row} has {text!r}."
        leave = "Leave it out by listing the others in columns=[...]"
        if numbers.is_date(text):
            return f"Column {name!r} holds dates or times, {fault} {leave}."
        return (
            f"Column {name!r} holds text, {fault} {leave}, or encode it with categories=[{name!r}]."
            " If these are numbers with a unit, remove the unit in the file."
        )


def _encoded(column: pd.Series, raw: bool) -> Any:
    if (count := column.nunique()) > _MAX_CATEGORIES:
        raise ValueError(f"{column.name!r} has {count:,} values: too many to list in categories.")
    return column.astype(object) if raw else pd.get_dummies(column, column.name, "=", dtype=float)


def _listed(items: Any) -> list[Any]:
    return [items] if isinstance(items, str | Integral) else list(items)


def _find_all(argument: str, wanted: Sequence[Column], names: list[str]) -> list[str]:
    return list(dict.fromkeys(_find(argument, one, names) for one in _listed(wanted)))


def _find(argument: str, wanted: object, names: list[str]) -> str:
    if isinstance(wanted, Integral) and not isinstance(wanted, bool):
        matches = [names[int(wanted)]] if -len(names) <= int(wanted) < len(names) else []
    else:
        alike = [name for name in names if isinstance(wanted, str) and same_name(name, wanted)]
        matches = [name for name in alike if name == wanted] or alike
    if len(matches) != 1:
        fault = f"could mean any of {matches}" if matches else "is not a column"
        raise ValueError(
            f"{argument}={wanted!r} {fault}. The columns are {names}. Give one of these names, "
            f"or a position from 0 to {len(names) - 1}; -1 is the last."
        )
    return matches[0]
