"""Arrows and words for a labelled diagram, in the colour of what they stand for."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from svmlab._support.arguments import require_choice
from svmlab.plots import marks
from svmlab.plots.style import COLOURS


def arrow(
    start: ArrayLike, end: ArrayLike, ax: Axes, *, kind: str = "measure", both: bool = False
) -> Axes:
    """Draw an arrow between two points of shape (2,), and return the axes.

    With `both`, it has a head at each end, as for marking a length. `kind` is a key of `COLOURS`.
    """
    require_choice("kind", kind, list(COLOURS))
    heads = "<|-|>" if both else "-|>"
    marks.arrow(ax, np.ravel(start), np.ravel(end), COLOURS[kind], heads)
    return ax


def label(
    text: str,
    at: ArrayLike,
    ax: Axes,
    *,
    offset: tuple[float, float] = (0, 0),
    kind: str = "boundary",
) -> Axes:
    """Write plain text at a position of shape (2,), and return the axes.

    `offset` moves the text right and up, in points of 1/72 inch. `kind` is a key of `COLOURS`.
    """
    require_choice("kind", kind, list(COLOURS))
    marks.label(ax, text, at, offset, COLOURS[kind])
    return ax
