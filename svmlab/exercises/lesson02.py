"""Checks for 02_primal."""

from itertools import combinations
from typing import Any

import numpy as np
from numpy.linalg import norm

from svmlab.arrays import Labels, Matrix, Vector
from svmlab.exercises.cases import SEPARABLE, SEVEN, SPACE, linear, named
from svmlab.exercises.exercise import Exercise, numbers
from svmlab.exercises.programs import Program, judge_program


def _anchored_qp(X: Matrix, y: Labels, anchor: Vector) -> Program:
    return np.eye(X.shape[1]), np.zeros(X.shape[1]), -y[:, None] * (X - anchor), -np.ones(len(y))


def _judge_qp(answer: Any, X: Matrix, y: Labels, anchor: Vector) -> str:
    def hint(P: Matrix, q: Vector, G: Matrix, h: Vector) -> str:
        if not np.allclose(P, P[0, 0] * np.eye(len(P))):
            return "Every unknown is a weight now, so P must treat them all alike."
        if np.allclose(G, y[:, None] * (X - anchor)) or (h > 0).all():
            return "The solver wants Gz ≤ h, so both sides of y f(x) ≥ 1 change sign."
        return "With b = −w·anchor, f(x) is w·(x − anchor)."

    return judge_program(answer, _anchored_qp(X, y, anchor), "w", hint)


def _same_line(rows: list[int], X: Matrix, y: Labels) -> bool:
    if len(set(y[rows])) < 2:
        return False
    return np.allclose(
        linear(X[rows], y[rows]).decision_function(X), linear(X, y).decision_function(X)
    )


def _smallest(X: Matrix, y: Labels) -> list[int]:
    subsets = (list(rows) for n in range(2, len(y) + 1) for rows in combinations(range(len(y)), n))
    return next(rows for rows in subsets if _same_line(rows, X, y))


def _judge_subset(answer: Any, X: Matrix, y: Labels) -> str:
    given = numbers(list(answer) if isinstance(answer, set) else answer)
    if given is None or given.ndim != 1 or not set(given) <= set(range(len(y))):
        return f"Return a list of row numbers, from 0 to {len(y) - 1}."
    if not _same_line(given.astype(int).tolist(), X, y):
        return (
            "Those points alone give a different line, so one that holds up the street is missing."
        )
    if len(given) > (fewest := len(_smallest(X, y))):
        return f"They give the same line, but {fewest} are enough. A tight point may not be needed."
    return ""


EXERCISES = [
    Exercise(
        "unit_form",
        cases={
            "the seven points' line": named("w b", [0.4, 0.8], -3.4),
            "a narrow street": named("w b", [3, -4], 10.0),
            "three dimensions": named("w b", [1, 2, 2], -6.0),
        },
        right=lambda w, b: (w / norm(w), b / norm(w), 1 / norm(w)),
        slips={
            "The offset is rescaled along with w.": lambda w, b: (w / norm(w), b, 1 / norm(w)),
            "Δ is the half-width.": lambda w, b: (w / norm(w), b / norm(w), 2 / norm(w)),
            "A long w means a narrow street.": lambda w, b: (w / norm(w), b / norm(w), norm(w)),
        },
        hint="Get Δ from step 2, and then undo w = u/Δ and b = c/Δ.",
        moral="The two forms describe the same street.",
    ),
    Exercise(
        "anchored_qp",
        cases={
            "two clouds": named("X y anchor", *SEPARABLE["two clouds"], [0.5, -0.5]),
            "five points in three dimensions": named("X y anchor", *SPACE, [0, 0, 1]),
            "the seven points": named("X y anchor", *SEVEN, [2, 3]),
        },
        right=_anchored_qp,
        judge=_judge_qp,
        moral="With less freedom, its street can never be wider than the best of all.",
    ),
    Exercise(
        "smallest_subset",
        cases={
            "the seven points": named("X y", *SEVEN),
            "the corners of a square": named(
                "X y", [[-1, -1], [-1, 1], [1, -1], [1, 1]], [-1, -1, 1, 1]
            ),
            "two staggered rows": named(
                "X y", [[0, 0], [2, 0], [4, 0], [1, 2], [3, 2], [2, 5]], [-1, -1, -1, 1, 1, 1]
            ),
        },
        right=_smallest,
        judge=_judge_subset,
        moral="Where points tie, more may touch the street than are needed to hold it.",
    ),
]
