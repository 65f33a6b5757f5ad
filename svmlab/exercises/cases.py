"""Inputs and answers that several lessons' checks share."""

from typing import Any

import numpy as np

from svmlab import datasets
from svmlab.arrays import Labels, Matrix, Vector
from svmlab.models import SVC


def named(names: str, *values: Any) -> dict[str, Any]:
    """Return a case's arguments by name, with lists as float arrays."""
    arrays = [np.array(v, dtype=float) if isinstance(v, list) else v for v in values]
    return dict(zip(names.split(), arrays, strict=True))


def linear(X: Matrix, y: Labels, C: float = np.inf) -> SVC:
    """Return the fitted linear machine."""
    return SVC(kernel="linear", C=C).fit(X, y)


def squared_norm(X: Matrix, y: Labels, alpha: Vector) -> float:
    """Return ‖Σαyx‖²."""
    return float(np.sum(((alpha * y) @ X) ** 2))


SEVEN = datasets.seven_points()
SPACE = (
    np.array([[1.0, 0, 2], [2, 1, 4], [0, 3, 3], [-1, 0, -1], [0, -2, 0]]),
    np.array([1, 1, 1, -1, -1]),
)
SEPARABLE = {
    "the seven points": SEVEN,
    "five points in three dimensions": SPACE,
    "two clouds": datasets.blobs(12, seed=1),
}
