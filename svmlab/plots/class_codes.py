"""A figure codes its classes as −1, +1, +3 and so on, and "none of them" as 0.

With two classes, the codes are then the lessons' own labels, ±1. There can be up to six.
"""

from svmlab.plots.style import CLASSES

NO_CLASS = 0
CODES = [-1, 1, 3, 5, 7, 9]
MARK_NAMES = dict(zip(CODES, CLASSES, strict=True))


def side_name(code: int) -> str:
    """Return the key in `SHADES` of the region where this class is predicted."""
    return "undecided" if code == NO_CLASS else f"{MARK_NAMES[code]} side"
