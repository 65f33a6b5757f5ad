"""Still figures. Each drawing function takes `ax`, makes one if it is None, and returns it."""

from svmlab.plots.machines import classifier, regressor, surface
from svmlab.plots.page import axes, show
from svmlab.plots.planes import hulls, line, number, points

__all__ = [
    "axes",
    "classifier",
    "hulls",
    "line",
    "number",
    "points",
    "regressor",
    "show",
    "surface",
]
