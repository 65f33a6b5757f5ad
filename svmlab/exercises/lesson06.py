"""Checks for 06_slack_variables."""

from typing import Any

import numpy as np

from svmlab import datasets
from svmlab.arrays import Labels, Matrix, Vector
from svmlab.exercises.cases import SPACE, linear, named
from svmlab.exercises.exercise import Exercise

_SEVEN = datasets.seven_overlapping()
_FITS = {
    "the seven points at C = 1": (*_SEVEN, 1.0),
    "the seven points at C = ½": (*_SEVEN, 0.5),
    "three points on a line": (np.array([[-1.0], [1], [6]]), np.array([-1, 1, 1]), 0.1),
    "two bound points on their margins": (np.array([[-1.0], [1]]), np.array([-1, 1]), 0.5),
    "two overlapping clouds": (*datasets.blobs(8, noise=2.5, seed=3), 2.0),
}
_MODELS = {name: linear(*fit) for name, fit in _FITS.items()}


def _regimes(alpha: Vector, C: float, wrong: Any) -> Any:
    return np.select([alpha == 0, alpha < C, wrong], ["none", "free", "wrong"], "inside")


def _suggested(X: Matrix, y: Labels, alpha: Vector, rows: Any) -> float:
    return float((y - X @ ((alpha * y) @ X))[rows].sum() / rows.sum())


EXERCISES = [
    Exercise(
        "hinge_objective",
        cases={
            "the seven points": named("X y w b C", *_SEVEN, [0.8, 0.6], -2.8, 3.0),
            "a poor line": named("X y w b C", *_SEVEN, [0, 1], -3.5, 0.5),
            "three dimensions": named("X y w b C", *SPACE, [0.1, 0.2, 0.2], 0.0, 10.0),
        },
        right=lambda X, y, w, b, C: w @ w / 2 + C * np.maximum(0, 1 - y * (X @ w + b)).sum(),
        slips={
            "Our convention has ½‖w‖². Without the half, C means something else.": (
                lambda X, y, w, b, C: w @ w + C * np.maximum(0, 1 - y * (X @ w + b)).sum()
            ),
            "A point beyond its margin earns no refund: slack is never negative.": (
                lambda X, y, w, b, C: w @ w / 2 + C * (1 - y * (X @ w + b)).sum()
            ),
            "Slack starts at the margin, not at the boundary: the constraint is y f ≥ 1 − ξ.": (
                lambda X, y, w, b, C: w @ w / 2 + C * np.maximum(0, -y * (X @ w + b)).sum()
            ),
            "The slacks are added up, not averaged.": (
                lambda X, y, w, b, C: w @ w / 2 + C * np.maximum(0, 1 - y * (X @ w + b)).mean()
            ),
        },
        hint="np.maximum(0, ...) works on all the points at once.",
        moral="Any line gives an upper bound on the optimum in this way.",
    ),
    Exercise(
        "regimes",
        cases={
            name: named("alpha scores C", m.alpha_, m.kkt_table()["yf"].to_numpy().round(9), m.C)
            for name, m in _MODELS.items()
        },
        right=lambda a, scores, C: _regimes(a, C, scores < 0),
        slips={
            "A bound point is misclassified only if its score is negative.": (
                lambda a, scores, C: _regimes(a, C, scores < 1)
            ),
        },
        hint="Let α decide first: zero, below C, or C. Only a bound point needs its score.",
        moral="Every mistake is a bound support vector, but not the other way round.",
    ),
    Exercise(
        "intercept",
        cases={
            n: named("X y alpha C", X, y, _MODELS[n].alpha_, C) for n, (X, y, C) in _FITS.items()
        },
        right=lambda X, y, a, C: linear(X, y, C).intercept_[0],
        slips={
            "It looks as if points with α = C are in your average. Do they lie on the margin?": (
                lambda X, y, a, C: _suggested(X, y, a, a > 0)
            ),
            "No support vector is free here, so there is nothing to average. Find the interval.": (
                lambda X, y, a, C: _suggested(X, y, a, (a > 0) & (a < C))
            ),
        },
        hint="With none free, each y − w·x is a floor for b if α = 0 and y = +1, or α = C and "
        "y = −1. Otherwise it is a ceiling.",
        moral="The free points fix b, and without them the inequalities fence it in.",
    ),
]
