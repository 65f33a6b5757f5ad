"""Data as a figure needs it: positions on the page, with the caller's names."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from svmlab.arrays import Labels, Matrix
from svmlab.models.inputs import read_labels, read_numbers, read_points
from svmlab.pairwise import dense


@dataclass(frozen=True)
class Sample:
    """Points P on the page, the names of its two axes, and for classes, y = ±1 and its labels."""

    P: Matrix
    names: tuple[str, ...]
    y: Labels
    labels: Labels

    @property
    def key(self) -> dict[str, str]:
        """The legend's entries for the two classes."""
        plain = self.labels.tolist() == [-1, 1]
        low, high = ("class −1", "class +1") if plain else map(str, self.labels)
        return {"positive": high, "negative": low}


def _read(X: Any, y: Any, columns: int) -> tuple[Matrix, Labels, tuple[str, ...]]:
    points = dense(read_points(BaseEstimator(), X, reset=True))
    if points.shape[1] != columns:
        raise ValueError(_which_columns(X, points.shape[1], columns))
    names = getattr(X, "columns", ["x"] if columns == 1 else ["x₁", "x₂"])
    return points.copy(), read_labels(BaseEstimator(), y, len(points)), tuple(map(str, names))


def _which_columns(X: Any, has: int, shows: int) -> str:
    fault = f"This figure shows {shows} feature{'s' * (shows > 1)}, but X has {has}."
    if has < shows:
        return fault
    names = list(getattr(X, "columns", range(has)))
    listed = ", ".join(map(repr, names[:40])) + ", …" * (has > 40)
    example = f"X[{names[:shows]}]" if hasattr(X, "columns") else f"X[:, {names[:shows]}]"
    return (
        f"{fault} Which {'two' if shows == 2 else 'one'} should it show? The columns are {listed}. "
        f"Pass, for example, {example}, and fit any model to those alone."
    )


def two_classes(X: Any, y: Any, labels: Labels | None = None) -> Sample:
    """Read points in the plane. Rows of neither of the given `labels` get y = 0."""
    P, given, names = _read(X, y, columns=2)
    labels = np.unique(given) if labels is None else labels
    if len(labels) != 2:
        raise ValueError(
            f"This figure shows two classes, but there are {len(labels)}. Keep the rows of two, "
            "or draw one of a fitted model's `estimators_`."
        )
    return Sample(P, names, (given == labels[1]).astype(int) - (given == labels[0]), labels)


def targets(X: Any, y: Any) -> Sample:
    """Read a regression set with one input: a point on the page is (x, y)."""
    x, given, names = _read(X, y, columns=1)
    P = np.column_stack([x, read_numbers("y", given)])
    name = getattr(y, "name", None)
    return Sample(P, (*names, "y" if name is None else str(name)), np.ones(len(P)), np.empty(0))
