"""Show a region that is so small that its point's marker would hide it."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from svmlab._support.arrays import Labels, Matrix, Rows
from svmlab.plots import marks
from svmlab.plots.class_codes import side_name
from svmlab.plots.page import pixel_size
from svmlab.plots.planes import on_unit_circle
from svmlab.plots.style import MARKS, POINTS_AN_INCH, SHADES

_CIRCLE = on_unit_circle(np.linspace(0, 2 * np.pi, 8, endpoint=False))


def draw_islands(ax: Axes, predict: Callable[[Matrix], Labels], P: Matrix, y: Labels) -> None:
    """Put a disc of its class's tint behind each correct point whose marker hides its region.

    Otherwise a point that the read-out counts as right would seem to lie on the wrong colour.
    """
    radius_in_pixels = MARKS["island"]["ms"] / 2 * ax.figure.dpi / POINTS_AN_INCH
    rim = _CIRCLE * radius_in_pixels * pixel_size(ax)
    rows = _islands(predict, P, y, rim)
    for code in np.unique(y[rows]):
        of_this_class = rows[y[rows] == code]
        marks.mark(ax, "island", P[of_this_class], mfc=SHADES[side_name(code)])


def _islands(predict: Callable[[Matrix], Labels], P: Matrix, y: Labels, rim: Matrix) -> Rows:
    """Return the rows whose class is predicted at the point, and at none of the offsets `rim`."""
    # One look at the rim rules out most points, and one at the centre most of the others.
    rows = np.flatnonzero(predict(P + rim[0]) != y)
    if len(rows):
        rows = rows[predict(P[rows]) == y[rows]]
    if len(rows) == 0:
        return rows
    probes = P[rows, None] + rim
    on_rim = predict(probes.reshape(-1, 2)).reshape(len(rows), len(rim))
    return np.asarray(rows[(on_rim != y[rows, None]).all(axis=1)])
