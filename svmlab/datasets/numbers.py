"""From a column of text to numbers, without guessing what a comma means."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from math import isfinite, nan

MISSING = ("na", "n/a", "#n/a", "<na>", "nan", "null", "?")
_PLAIN = str.maketrans(
    {"−": "-", "–": "-", "‐": "-", "‑": "-", "－": "-"} | dict.fromkeys("\xa0\u202f\u2009'’", " ")
)
_DATE = re.compile(r"\d{1,4}([-/.])\w{1,3}\1\d{1,4}([ T].*)?|\d\d?:\d\d(:\d\d)?( ?[ap]m)?", re.I)


def _form(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{group} ]\d{{3}})+)"
    return re.compile(rf"[-+]? ?({whole}([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?")


_FORMS = {".": _form(".", ","), ",": _form(",", ".")}


@lru_cache(maxsize=2**16)
def readings(text: str) -> dict[str, float]:
    """Return the text's value under each decimal mark that makes it a finite number."""
    text = text.translate(_PLAIN)
    found: dict[str, float] = {}
    for mark, other in (".", ","), (",", "."):
        if _FORMS[mark].fullmatch(text) and not (other in text and "e" in text.lower()):
            value = float(text.replace(other, "").replace(" ", "").replace(mark, "."))
            found |= {mark: value} if isfinite(value) else {}
    return found


def is_date(text: str) -> bool:
    """Whether the text looks like a date or a time of day."""
    return _DATE.fullmatch(text) is not None


def evidence(texts: Iterable[str]) -> Counter[str]:
    """Count the texts that are numbers under one decimal mark only."""
    return Counter(next(iter(found)) for text in texts if len(found := readings(text)) == 1)


def parse(texts: list[str], mark: str | None, *, sure: bool) -> tuple[list[float], int | None]:
    """Return the values, with NaN for what is no number, and the first ambiguous position.

    1,234 is read as 1.234 if the decimal mark is known to be the comma. To be read as 1234 it
    needs more than a point elsewhere: the caller's word (`sure`), or a number such as 1,234.5.
    """
    other = "," if mark == "." else "."
    grouped = sure or any(other in text and list(readings(text)) == [mark] for text in texts)
    values, ambiguous = [], None
    for position, text in enumerate(texts):
        found = readings(text)
        unclear = len(set(found.values())) > 1 and (mark is None or (other in text and not grouped))
        if unclear and ambiguous is None:
            ambiguous = position
        values.append(found.get(mark or ".", nan))
    return values, ambiguous
