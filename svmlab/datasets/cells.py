"""From a file to a grid of text. This is the one place that decides encoding and delimiter."""

import csv
import io
import itertools
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

MAX_BYTES = 50_000_000
MAX_CELLS = 5_000_000
_DELIMITERS = "\t;,|"  # A tie goes to the first, since commas also turn up inside numbers.
_LOOKS_NUMERIC = re.compile(r"[-+−]?[\d.,]*\d([eE][-+]?\d+)?")


def read_cells(
    path: Path, encoding: str | None, delimiter: str | None, sheet: str | None
) -> tuple[pd.DataFrame, str]:
    """Return the cells that are not in an empty row or column, and the delimiter, if any.

    Rows are numbered as a spreadsheet shows them, from 1.
    """
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {str(path)!r}, looking from {Path.cwd()}.")
    _require_small(path.stat().st_size, MAX_BYTES, "bytes")
    data = path.read_bytes()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("This is an old .xls or a locked workbook. Save it as .xlsx or CSV.")
    if data.startswith(b"PK\x03\x04"):
        return _workbook(data, sheet), ""
    text = _decode(data, encoding)
    if delimiter is not None and len(delimiter) != 1:
        raise ValueError(f"delimiter must be one character, such as ';'; got {delimiter!r}.")
    try:
        delimiter = delimiter or max(_DELIMITERS, key=lambda mark: _fit_of(text[:200_000], mark))
        grid = _grid(_refuse_open_quotes(_split(text, delimiter), delimiter))
    except csv.Error as error:
        raise ValueError(
            f"A cell is too long to be real. Is a quote left open? ({error})"
        ) from None
    return grid, delimiter


def _require_small(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise ValueError(
            f"This table is too large: read_table takes up to {limit:,} {unit}, and it has "
            f"{size:,} or more. Save a sample of its rows, or read it with pandas."
        )


def _decode(data: bytes, encoding: str | None) -> str:
    wide = b"\0" in data  # Only UTF-16 has zero bytes.
    try:
        if encoding or not wide:
            return data.decode(encoding or "utf-8").removeprefix("\ufeff")
    except (UnicodeDecodeError, LookupError) as error:
        if encoding:
            raise ValueError(
                f"The file cannot be read with encoding={encoding!r}: {error}"
            ) from None
    from charset_normalizer import from_bytes

    # A short file fits dozens of encodings, so only the usual ones are candidates.
    usual = ["utf_16", "utf_16_le", "utf_16_be"] if wide else ["cp1252"]
    match = from_bytes(data, cp_isolation=usual, threshold=0.6).best()
    if match is None or "\0" in str(match):
        raise ValueError(
            "This is not text in UTF-8, UTF-16 or Windows-1252. If it is a table, save it as "
            '"CSV UTF-8", or name its encoding, as in encoding="cp1251".'
        )
    return str(match)


def _split(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)


def _fit_of(text: str, delimiter: str) -> tuple[int, int]:
    """Return how many numbers this delimiter lays bare, and how many rows it splits."""
    try:
        rows = [row for row in itertools.islice(_split(text, delimiter), 200) if len(row) > 1]
    except csv.Error:
        return 0, 0
    # A cell that still holds a stronger delimiter shows that this is the wrong one.
    stronger = _DELIMITERS[: _DELIMITERS.index(delimiter)]
    torn = sum(any(mark in cell.strip() for cell in row for mark in stronger) for row in rows)
    numbers = sum(bool(_LOOKS_NUMERIC.fullmatch(cell.strip())) for row in rows for cell in row)
    return numbers - torn, len(rows)


def _refuse_open_quotes(rows: Iterable[list[str]], delimiter: str) -> Iterator[list[str]]:
    for number, row in enumerate(rows, 1):
        for cell in row:
            # A note may run over two lines. It is a swallowed row if it has a row's delimiters.
            below = cell.split("\n")[1] if "\n" in cell else ""
            if below.count(delimiter) >= max(1, len(row) - 1) and re.search(r"\d", below):
                raise ValueError(
                    f"Row {number} opens a quote and does not close it, so the rows below "
                    f"run into one cell: {cell[:40]!r}… Remove the quote, or close it."
                )
        yield row


def _grid(rows: Iterable[Iterable[str]]) -> pd.DataFrame:
    kept, width = {}, 0
    for number, row in enumerate(rows, 1):
        cells = [cell.strip().strip("\u200b\ufeff") for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            kept[number], width = cells, max(width, len(cells))
            _require_small(len(kept) * width, MAX_CELLS, "cells")
    padded = [cells + [""] * (width - len(cells)) for cells in kept.values()]
    grid = pd.DataFrame(padded, index=list(kept), dtype=object)
    return grid.loc[:, (grid != "").any()]


def _workbook(data: bytes, sheet: str | None) -> pd.DataFrame:
    import openpyxl

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        _require_small(unpacked, MAX_BYTES, "bytes, unpacked")
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError) as error:
        raise ValueError(f"This is no readable .xlsx ({error}). Save it as .xlsx or CSV.") from None
    grids = {}
    for page in book.worksheets:
        if sheet is None or page.title.casefold() == str(sheet).casefold():
            page.reset_dimensions()  # Some programs record them wrongly.
            grids[page.title] = _grid(map(_text, row) for row in page.iter_rows(values_only=True))
    filled = [name for name, grid in grids.items() if grid.size]
    if len(filled) > 1 or not grids:
        names = filled or book.sheetnames
        raise ValueError(f"The workbook has the sheets {names}. Choose one: sheet={names[0]!r}.")
    return grids[filled[0]] if filled else pd.DataFrame()


def _text(value: Any) -> str:
    """Return a workbook's value as text. An exponent marks a true number's point as decimal."""
    if isinstance(value, float) and "e" not in repr(value):
        return str(int(value)) if value.is_integer() else f"{value!r}e0"
    return "" if value is None else str(value)
