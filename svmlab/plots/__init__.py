"""Still figures. Each drawing function takes `ax` and returns it; most make one if it is None."""

from svmlab.plots.diagrams import arrow, label
from svmlab.plots.machines import classifier, regressor, surface
from svmlab.plots.page import axes, show
from svmlab.plots.planes import hulls, line, number, points
from svmlab.plots.style import COLOURS

__all__ = [
    "COLOURS",
    "arrow",
    "axes",
    "classifier",
    "hulls",
    "label",
    "line",
    "number",
    "points",
    "regressor",
    "show",
    "surface",
]
