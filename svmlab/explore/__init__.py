"""Live figures. Each function returns one; make it the last line of a cell to show it."""

from svmlab.explore.lines import distance, line_by_hand
from svmlab.explore.playground import classifier, regressor
from svmlab.explore.primal import weight_plane

__all__ = ["classifier", "distance", "line_by_hand", "regressor", "weight_plane"]
