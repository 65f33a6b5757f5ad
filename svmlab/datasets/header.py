"""Find where a table starts in a grid of text, and whether its first row is a header."""

from collections.abc import Collection
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np

from svmlab._support.arrays import Labels, Mask
from svmlab._support.user_warnings import warn
from svmlab.datasets.numbers import MISSING, count_numbers, is_number, readings
from svmlab.datasets.spellings import name_key

_TITLE_ROWS = 50  # A table starts within this many rows that are not empty.
_SAMPLE_ROWS = 200  # These are enough to tell which columns hold numbers.
_QUOTED_CELLS = 8  # of a row, in a message


class TopRow(NamedTuple):
    """The position in the grid of a table's first row, and whether it has a known column name."""

    position: int
    has_known_name: bool


def top_row(grid: Labels, known_names: Collection[str]) -> TopRow:
    """Return the table's first row, which is below any titles.

    `grid` has the shape (rows, columns). The names are as `name_key` gives them.
    """
    filled = np.count_nonzero(grid != "", axis=1)
    # The usual number of filled cells in a row. The lower half of the grid has no titles.
    usual = int(np.median(filled[len(filled) // 2 :]))
    is_full = filled >= usual
    candidates = [row for row in range(min(len(grid), _TITLE_ROWS)) if filled[row] >= 2]
    wide_rows = [row for row in candidates if _is_wide(grid[row], usual)]
    if not wide_rows:
        wide_rows = [0]

    for row in candidates:
        has_known_name = any(name_key(cell) in known_names for cell in grid[row])
        # A title may mention the name, so a short row counts only if the wide ones start with data.
        if has_known_name and (row in wide_rows or _is_data_row(grid, wide_rows[0])):
            return TopRow(row, has_known_name=True)
        if is_full[row] and not _is_words(grid[row, 1:]):
            break  # The data have begun, so from here on the name would be a label.
    return TopRow(_first_below_titles(grid, wide_rows, is_full), has_known_name=False)


def _first_below_titles(grid: Labels, wide_rows: list[int], is_full: Mask) -> int:
    """Return the first wide row, unless a full row of words, the header, comes before the numbers.

    In that case the shorter rows of words above the header are titles.
    """
    rows_of_words = list(takewhile(lambda row: _is_words(grid[row]), wide_rows))
    numbers_follow = len(rows_of_words) < len(wide_rows)
    if numbers_follow:
        for row in rows_of_words:
            if is_full[row] and not _is_data_row(grid, row):
                return row
    return wide_rows[0]


def _is_wide(row: Labels, usual: int) -> bool:
    """Whether a row fills too many cells for a title. A header may leave an index unnamed."""
    filled = np.flatnonzero(row != "")
    only_leading_gaps = len(filled) == len(row) - filled[0]
    return bool(len(filled) >= usual - 1 or only_leading_gaps)


def _is_words(row: Labels) -> bool:
    return not any(map(is_number, row))


def _is_data_row(grid: Labels, position: int) -> bool:
    """Whether a row holds a number, or a label that comes again lower in the same column."""
    row = grid[position]
    if not _is_words(row):
        return True
    return bool(_comes_again(row, grid[position + 1 :]).any())


def _comes_again(row: Labels, below: Labels) -> Mask:
    """Return, for each cell of a row, whether its column has the same text again."""
    # A header that is repeated whole, as in files that were joined, is no sign of data.
    same = below == row
    is_whole_repeat = same.all(axis=1)
    return np.asarray(same[~is_whole_repeat].any(axis=0) & (row != ""))


def first_data_row(grid: Labels, top: int) -> int:
    """Return where a table with no header starts: short rows above `top` may be data with gaps."""
    for row in range(top):
        indented = grid[row, 0] == ""
        if indented or _is_data_row(grid, row):
            return row
    return top


def is_header(table: Labels, row_number: int) -> bool:
    """Whether the first row has words above the columns of numbers. Raises if it is unclear.

    `table` has the shape (rows, columns), and `row_number` is its first row's number in the file.
    """
    first = table[0]
    below = table[1:_SAMPLE_ROWS]
    columns = below.T.tolist()
    is_numeric = np.array([count_numbers(column) > len(column) / 2 for column in columns])
    comes_again = _comes_again(first, below)
    label_comes_again = comes_again[~is_numeric].any()

    # The first row's cells in the numeric columns, without gaps, and those that are numbers too.
    above_numbers = [cell for cell in first[is_numeric] if cell.casefold() not in ("", *MISSING)]
    values = [min(readings(cell).values()) for cell in above_numbers if is_number(cell)]
    doubt = f"Row {row_number} could be a header or data: {', '.join(first[:_QUOTED_CELLS])}."
    remedy = "Say which, with header=True or header=False."

    if is_numeric.any() and not above_numbers:
        return False  # It is a row of gaps.
    if not values:
        if label_comes_again:  # It has a label, as data do, but no number.
            raise ValueError(f"{doubt} {remedy}")
        return True
    if len(values) < len(above_numbers):  # It has both words and numbers above the numbers.
        raise ValueError(f"{doubt} {remedy}")

    # The row has numbers above the numbers. They may still name the columns, as years or
    # 0, 1, 2 do, but then they are in order.
    in_order = _is_in_order(values)
    are_positions = values == list(range(len(values)))
    word_columns = below[:, ~is_numeric].T.tolist()
    others_share_labels = any(len(set(column)) < len(column) for column in word_columns)
    is_unlike_the_others = others_share_labels and not comes_again.any()
    if in_order and (are_positions or is_unlike_the_others):
        raise ValueError(f"{doubt} {remedy}")
    is_surely_data = label_comes_again or (comes_again.any() and not in_order)
    if not is_surely_data:
        warn(f"{doubt} It was read as data. {remedy}")
    return False


def _is_in_order(values: list[float]) -> bool:
    rising = all(before < after for before, after in pairwise(values))
    falling = all(before > after for before, after in pairwise(values))
    return len(values) > 1 and (rising or falling)
