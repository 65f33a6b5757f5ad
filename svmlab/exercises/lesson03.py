"""Checks for 03_lagrangian."""

from functools import partial

import numpy as np

from svmlab.arrays import Labels, Matrix, Vector
from svmlab.exercises.cases import SEPARABLE, SEVEN, linear, named
from svmlab.exercises.exercise import MACHINES, SOLVERS, Exercise

_BEST = [4 / 15, 2 / 15, 0, 0, 2 / 5, 0, 0]
_SQUARE = [[-1, -1], [-1, 1], [1, -1], [1, 1]], [-1, -1, 1, 1]
_ALL = "X y w b alpha"


def _line(X: Matrix, y: Labels, alpha: Vector, rows: object = None) -> tuple[Vector, float]:
    w = (alpha * y) @ X
    return w, float(np.mean((y - X @ w)[np.asarray(alpha > 0 if rows is None else rows)]))


def _violated(X: Matrix, y: Labels, w: Vector, b: float, alpha: Vector, slip: str = "") -> str:
    room, balance = y * (X @ w + b) - 1, 0 if slip == "balance" else alpha @ y
    failed = {
        "primal": room.min() < -1e-9 - (slip == "zero"),
        "dual": alpha.min() < (1e-9 if slip == "strict" else -1e-9),
        "stationarity": np.abs([*(w - (alpha * y) @ X), balance]).max() > 1e-9,
        "slackness": np.abs(alpha * room).max() > 1e-9
        or (slip == "both" and (np.maximum(alpha, room) < 1e-9).any()),
    }
    return next((name for name in failed if failed[name]), "none")


def _moved(p: Vector, a: Vector, alpha: float) -> tuple[Vector, float]:
    return p + alpha * a, alpha


EXERCISES = [
    Exercise(
        "lagrangian",
        cases={
            "a poor line": named(_ALL, *SEVEN, [1, 2], -7.0, [0.5, 0, 0.25, 0, 1, 0, 0]),
            "the square": named(_ALL, *_SQUARE, [0.5, 0.25], 0.5, [1, 2, 0, 1]),
            "the saddle": named(_ALL, *SEVEN, [0.4, 0.8], -3.4, _BEST),
        },
        right=lambda X, y, w, b, a: w @ w / 2 - a @ (y * (X @ w + b) - 1),
        slips={
            "The sum is subtracted, so that a broken constraint raises L.": (
                lambda X, y, w, b, a: w @ w / 2 + a @ (y * (X @ w + b) - 1)
            ),
            "Each bracket ends in −1.": lambda X, y, w, b, a: w @ w / 2 - a @ (y * (X @ w + b)),
            "The objective is half the squared length of w.": (
                lambda X, y, w, b, a: (w @ w) ** 0.5 / 2 - a @ (y * (X @ w + b) - 1)
            ),
            "The objective has a ½.": lambda X, y, w, b, a: w @ w - a @ (y * (X @ w + b) - 1),
        },
        hint="Compute all the brackets as one array, and take its dot product with alpha.",
        moral="At the saddle every product is zero, and L is just ½‖w‖².",
    ),
    Exercise(
        "recover_line",
        cases={n: named("X y alpha", *data, linear(*data).alpha_) for n, data in SEPARABLE.items()},
        right=_line,
        slips={
            "Only a point with α > 0 is sure to lie on the margin. Take b from those.": (
                lambda X, y, a: _line(X, y, a, rows=a >= 0)
            ),
            "A support vector has f(x) = y, which is 1 only for a positive one.": (
                lambda X, y, a: ((a * y) @ X, 1 - X[np.flatnonzero(a)[0]] @ ((a * y) @ X))
            ),
        },
        hint="w is Σαyx. For b, solve w·x + b = y at a point that is sure to have α > 0.",
        without=MACHINES,
        moral="The multipliers hold the whole answer.",
    ),
    Exercise(
        "violated",
        cases={
            "the optimum": named(_ALL, *SEVEN, [0.4, 0.8], -3.4, _BEST),
            "a line that ignores point 1": named(
                _ALL, *SEVEN, [0.6, 0.2], -1.6, [0.2, 0, 0, 0, 0.2, 0, 0]
            ),
            "the square, one way": named(_ALL, *_SQUARE, [1, 0], 0.0, [0.75, -0.25, 0.75, -0.25]),
            "the square, a second way": named(_ALL, *_SQUARE, [1, 0], 0.0, [0.5, 0.5, 0, 0]),
            "the square, a third way": named(_ALL, *_SQUARE, [1, 0], 0.0, [0.5, 0, 0, 0.5]),
            "the square, a fourth way": named(_ALL, *_SQUARE, [1, 0], 0.0, [0.5, 0, 0.5, 0]),
            "a point inside the band": named(
                _ALL, [[-1, 0], [1, 0], [0.5, 1]], [-1, 1, 1], [1, 0], 0.0, [0.5, 0.5, 0]
            ),
            "a doubled w": named(_ALL, *_SQUARE, [2, 0], 0.0, [0.5, 0.5, 0.5, 0.5]),
        },
        right=_violated,
        slips={
            "A multiplier may be zero: the condition is α ≥ 0.": partial(_violated, slip="strict"),
            "Being on the correct side is not enough: every y f must reach 1.": (
                partial(_violated, slip="zero")
            ),
            "Both factors may be zero: a point on the margin need not have α > 0.": (
                partial(_violated, slip="both")
            ),
            "Stationarity also says Σαy = 0. Test the absolute value of that sum.": (
                partial(_violated, slip="balance")
            ),
        },
        hint="Test each row of the table, and both halves of stationarity. Use absolute values.",
        moral="You can now check any solver's answer without trusting it.",
    ),
    Exercise(
        "nearest_feasible",
        cases={
            "a p that breaks the constraint": named("p a c", [1, -1], [1, 2], 9.0),
            "three dimensions": named("p a c", [0, 1, 2], [2, -1, 2], 6.0),
            "a p that is feasible": named("p a c", [5, 5], [1, 2], 10.0),
        },
        right=lambda p, a, c: _moved(p, a, max(0, c - a @ p) / (a @ a)),
        slips={
            "A multiplier cannot be negative. What if the constraint is inactive?": (
                lambda p, a, c: _moved(p, a, (c - a @ p) / (a @ a))
            ),
            "Put z = p + αa into a·z = c: α is multiplied by a·a, and not by ‖a‖.": (
                lambda p, a, c: _moved(p, a, max(0, c - a @ p) / (a @ a) ** 0.5)
            ),
        },
        hint="Stationarity gives z = p + αa. Then either α = 0, or the constraint is active.",
        without=SOLVERS,
        moral="Stationarity gave the form of z, and complementary slackness the two cases.",
    ),
]
