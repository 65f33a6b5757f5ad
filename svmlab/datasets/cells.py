"""From a file to a grid of text. Libraries find its encoding and its delimiter."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from svmlab.blame import warn

MAX_BYTES = 50_000_000
MAX_CELLS = 5_000_000
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "utf_16_le", "utf_16_be"]  # A short file fits dozens.
_ARFF = re.compile(r"([ \t]*(%.*)?\r?\n)*+\s*@relation\s", re.I)
_LIBSVM = re.compile(r"(#.*\n)*[-+\d.,e]+( +(qid|\d+):[-+\d.e]+)+ *(#.*)?\r?\n")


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
    if _ARFF.match(text):
        raise ValueError("This is an ARFF file. Read it with scipy.io.arff.loadarff(path).")
    if _LIBSVM.match(text) and not delimiter:
        raise ValueError("This is LIBSVM's format. Use sklearn.datasets.load_svmlight_file(path).")
    if delimiter is None:
        from clevercsv import Detector

        dialect = Detector().detect(text[:20_000], delimiters=list("\t;,|"))
        delimiter = (dialect and dialect.delimiter) or ","
    if len(delimiter) != 1:
        raise ValueError(f"delimiter must be one character, such as ';'; got {delimiter!r}.")
    rows = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        return _grid(_refuse_open_quotes(rows, delimiter)), delimiter
    except csv.Error as error:
        raise ValueError(f"A cell is far too long. Is a quote left open? ({error})") from None


def _require_small(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise ValueError(
            f"This table is too large: read_table takes up to {limit:,} {unit}, and it has "
            f"{size:,} or more. Save a sample of its rows, or read it with pandas."
        )


def _decode(data: bytes, encoding: str | None) -> str:
    from charset_normalizer import from_bytes

    try:
        if encoding:
            return data.decode(encoding).removeprefix("\ufeff")
    except (UnicodeDecodeError, LookupError) as error:
        raise ValueError(f"The file cannot be read with encoding={encoding!r}: {error}") from None
    fits = from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.6)
    match = min(fits, key=lambda m: ("\0" in str(m), _ENCODINGS.index(m.encoding)), default=None)
    text, remedy = str(match), 'save it as "CSV UTF-8", or name its own, as in encoding="cp1250".'
    if match is None or "\0" in text or (b"\n" in data and "\n" not in text):
        raise ValueError(f"This is not text in a usual encoding. If it is a table, {remedy}")
    if match.encoding == "cp1252" and (word := re.search(r"\w{0,20}[^\0-~]\w{0,20}", text)):
        warn(f"The encoding was taken as Windows-1252, giving {word[0]!r}. If wrong, {remedy}")
    return text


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
