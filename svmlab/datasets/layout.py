"""Find the table in a grid of text: below any title, named by its header, with no saved index."""

import re
from itertools import takewhile

import numpy as np
import pandas as pd

from svmlab.blame import warn
from svmlab.datasets.numbers import MISSING, readings

_TITLE_ROWS = 50
_INDEX_NAMES = re.compile(r"|unnamed: \d+(\.\d+)?|index|level_0|#|\.\.\.1")
_IDENTIFIER = re.compile(r"(?i:(\b|_)id(\b|_)|^(name|no|nr|unnamed: 0)\.?$)|[a-z]I[Dd]$")


def same_name(a: str, b: str) -> bool:
    """Whether two names differ only in letter case and spacing."""
    return a.casefold().split() == b.casefold().split()


def find_table(grid: pd.DataFrame, target: object, header: bool | None, least: int) -> pd.DataFrame:
    """Return the rows of data, with named columns. They keep their row numbers."""
    if grid.shape[0] < 2:
        raise ValueError("The file holds no table: it has fewer than two rows that are not empty.")
    if grid.shape[1] < least:
        raise ValueError(
            f"Only one column was found, starting {grid.iat[0, 0][:40]!r}. If something other than "
            'commas, semicolons or tabs divides the columns, name it, as in delimiter=" ".'
        )
    top, named = _top_row(grid, target)
    if header is None:
        header = named or _is_header(grid.iloc[top:])
    if not header:
        # A short row above is a title, unless it is data with gaps.
        while top and _is_data(grid.iloc[top - 1], grid.iloc[top:]):
            top -= 1
    body = grid.iloc[top + bool(header) :]
    names = grid.iloc[top] if header else pd.Series("", index=grid.columns)
    used = (body != "").any() | (names != "")  # A title may reach beyond the table.
    body, names = body.loc[:, used], [" ".join(name.split()) for name in names[used]]
    if body.empty:
        raise ValueError(f"The file has a header, in row {grid.index[top]}, but no rows below it.")
    if header:
        body, names = _without_index(body, names)
        _refuse_overhang(body, names)
    names = [name or f"column {position}" for position, name in enumerate(names)]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise ValueError(
            f"Row {grid.index[top]} names two columns {repeated[0]!r}. Rename one in the file. "
            "If that row is data and not a header, pass header=False."
        )
    return body.set_axis(names, axis=1)


def _top_row(grid: pd.DataFrame, target: object) -> tuple[int, bool]:
    """Return the position of the table's first row, and whether it names the target."""
    filled = (grid != "").sum(axis=1).to_numpy()
    usual = int(np.median(filled[len(filled) // 2 :]))
    # A title fills few cells. A header may be one short, if it leaves an index unnamed.
    wide = np.flatnonzero(filled[:_TITLE_ROWS] >= max(2, usual - 1)).tolist() or [0]
    for row in np.flatnonzero(filled[:_TITLE_ROWS] >= 2).tolist():
        if isinstance(target, str) and any(same_name(cell, target) for cell in grid.iloc[row]):
            in_title = row not in wide and _is_words(grid.iloc[wide[0]])
            if not in_title:
                return row, True
        if filled[row] >= usual and not _is_words(grid.iloc[row, 1:]):
            break  # The data have begun, so from here on the name would be a label.
    # Short rows of words are titles if a full row of words, the header, comes before the numbers.
    words = list(takewhile(lambda row: _is_words(grid.iloc[row]), wide))
    full = [row for row in words if filled[row] >= usual]
    return full[0] if full and len(words) < len(wide) else wide[0], False


def _is_words(row: pd.Series) -> bool:
    return not any(map(readings, row))


def _is_data(row: pd.Series, below: pd.DataFrame) -> bool:
    """Whether a row holds a number, or a label that comes again in the same column."""
    return not _is_words(row) or bool(((below == row) & (row != "")).any(axis=None))


def _is_header(table: pd.DataFrame) -> bool:
    """Whether the first row has words above the columns of numbers. Raises if it is unclear."""
    first, below = table.iloc[0], table.iloc[1:200]
    numeric = below.map(lambda text: bool(readings(text))).mean() > 0.5
    cells = [cell for cell in first[numeric] if cell.casefold() not in ("", *MISSING)]
    numbers = [cell for cell in cells if readings(cell)]
    values = [next(iter(readings(cell).values())) for cell in numbers]
    again = (below == first).any() & (first != "")
    label = ~numeric & (below.nunique() < len(below))  # A label repeats, and a name does not.
    # Numbers that name columns, such as years, are in order.
    in_order = len(values) > 1 and abs(np.sign(np.diff(values)).sum()) == len(values) - 1
    if not numbers and not (again[~numeric].any() and (cells or not numeric.any())):
        return bool(cells) or not numeric.any()
    doubt = f"Row {table.index[0]} could be a header or data: {', '.join(first[:8])}."
    remedy = "Say which, with header=True or header=False."
    like_names = values == [*range(len(values))] or (label.any() and not again.any())
    if not numbers or len(numbers) < len(cells) or (in_order and like_names):
        raise ValueError(f"{doubt} {remedy}")
    if not again[~numeric].any() and (in_order or not again.any()):
        warn(f"{doubt} It was read as data. {remedy}")
    return False


def _without_index(body: pd.DataFrame, names: list[str]) -> tuple[pd.DataFrame, list[str]]:
    if all(names[:-1]) and not names[-1] and (body.iloc[:, -1] != "").all():
        # R leaves the column of row names out of its header.
        as_r = _names_rows(body.iloc[:, 0]) and not _IDENTIFIER.search(names[0])
        names = ["", *names[:-1]] if as_r else names
        taken = "first column was taken as row names" if as_r else "last column was left unnamed"
        warn(f"The header is one name short, so the {taken}. If that is wrong, add the name.")
    while len(names) > 2 and _INDEX_NAMES.fullmatch(name := names[0].casefold()):
        if not _names_rows(body.iloc[:, 0], name):
            break
        body, names = body.iloc[:, 1:], names[1:]
    return body, names


def is_identifier(column: pd.Series) -> bool:
    """Whether a column of numbers seems to name the rows, and not to measure them."""
    steps, gaps = np.diff(column), np.diff(np.sort(column))
    counts = len(steps) > 8 and (min(steps) > 0 or all(gaps == 1) or np.mean(steps == 1) > 0.7)
    return bool((counts or _IDENTIFIER.search(str(column.name))) and all(column % 1 == 0))


def _names_rows(column: pd.Series, name: str = "") -> bool:
    """Whether a column can be a saved index. One that is called "index" may be a measurement."""
    if not all(text.isdecimal() for text in column):
        return not name and column.is_unique and _is_words(column)
    return column.is_unique and (name != "index" or all(np.diff(column.astype(float)) == 1))


def _refuse_overhang(body: pd.DataFrame, names: list[str]) -> None:
    beyond = body.iloc[:, max(i for i, name in enumerate(names) if name or not i) + 1 :]
    rows = beyond.index[(beyond != "").any(axis=1)]
    if len(rows) and (len(rows) < len(body) or beyond.shape[1] > 1):
        extra = beyond.loc[rows[0]].iloc[0]
        raise ValueError(
            f"Row {rows[0]} has more cells than the header, ending {extra!r}. "
            "A comma inside a number or a name may have shifted its values. Put quotes round that "
            "value, or give the extra column a name."
        )
