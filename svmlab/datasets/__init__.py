"""Data for the lessons. Every function returns `X, y`, and nothing is downloaded.

The toy sets are NumPy arrays with labels ±1. The real sets are a DataFrame and a Series.
"""

from svmlab.datasets.real import cars, penguins
from svmlab.datasets.toy import (
    blobs,
    moons,
    rings,
    seven_overlapping,
    seven_points,
    six_targets,
    two_gaussians,
    wave,
    xor,
)

__all__ = [
    "blobs",
    "cars",
    "moons",
    "penguins",
    "rings",
    "seven_overlapping",
    "seven_points",
    "six_targets",
    "two_gaussians",
    "wave",
    "xor",
]
