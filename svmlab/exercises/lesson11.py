"""Checks for 11_regression_dual."""

from itertools import product
from typing import Any

import numpy as np

from svmlab import datasets
from svmlab.arrays import Matrix, Vector
from svmlab.exercises.cases import TARGETS, named
from svmlab.exercises.exercise import MACHINES, Exercise
from svmlab.kernels import RBF, Kernel, Linear
from svmlab.models import SVR

_X, _Y = TARGETS["the six points"]
_DUAL = "K y alpha alpha_star epsilon"


def _value(K: Matrix, y: Vector, c: Vector, charge: float, half: float = 0.5) -> float:
    return float(y @ c - charge - half * c @ K @ c)


def _with_a_loss(kernel: Kernel, C: float, epsilon: float, lost: int) -> dict[str, Any]:
    model = SVR(kernel=kernel, C=C, epsilon=epsilon).fit(_X, _Y)
    c = np.where(np.arange(len(_Y)) == lost, np.nan, model.alpha_ - model.alpha_star_)
    return named("K y c C epsilon", kernel(_X), _Y, c, C, epsilon)


def _recover(K: Matrix, y: Vector, c: Vector, C: float, edge: float) -> tuple[float, float]:
    lost = -float(np.nansum(c))
    i = np.flatnonzero((c != 0) & (np.abs(c) < C))[0]
    return lost, y[i] - K[i] @ np.nan_to_num(c, nan=lost) - edge * np.sign(c[i])


def _choose(search: tuple[Any, ...], allow: float) -> tuple[float, float]:
    train, held, Cs, epsilons = search
    fits = [SVR(C=C, epsilon=e, gamma=0.5).fit(*train) for C, e in product(Cs, epsilons)]
    errors = np.array([np.abs(fit.predict(held[0]) - held[1]).mean() for fit in fits])
    good = [fit for fit, error in zip(fits, errors, strict=True) if error <= allow * errors.min()]
    best = min(good, key=lambda fit: len(fit.support_))
    return best.C, best.epsilon


def _search(noise: float, seed: int) -> dict[str, Any]:
    train, held = (datasets.wave(n, noise=noise, seed=seed + n) for n in (40, 150))
    return named("train held Cs epsilons", train, held, [0.1, 1, 10], [0.02, 0.1, 0.2, 0.5])


def _springs(K: Matrix, y: Vector, ridge: float) -> tuple[Vector, float]:
    ones = np.ones(len(y))
    system = np.block([[K + ridge * np.diag(ones), ones[:, None]], [ones, 0]])
    *c, b = np.linalg.solve(system, [*y, 0])
    return np.array(c), b


def _machine(K: Matrix, y: Vector, C: float, epsilon: float) -> tuple[Vector, float]:
    model = SVR(kernel="precomputed", C=C, epsilon=epsilon).fit(K, y)
    return model.alpha_ - model.alpha_star_, model.intercept_[0]


def _averaged(K: Matrix, y: Vector, c: Vector) -> tuple[Vector, float]:
    return c, float(np.mean(y - K @ c))


EXERCISES = [
    Exercise(
        "tube_dual_value",
        cases={
            "the six points' optimum": named(
                _DUAL, Linear()(_X), _Y, [0, 0, 0, 0.25, 0, 1], [0, 0.25, 0, 0, 1, 0], 0.5
            ),
            "a wasteful guess": named(
                _DUAL, RBF(0.5)(_X), _Y, [0.2, 0, 0, 0.5, 0, 1], [0.7, 1, 0, 0, 0, 0], 0.3
            ),
        },
        right=lambda K, y, a, s, e: _value(K, y, a - s, e * sum(a + s)),
        slips={
            "ε multiplies the sum α + α*, not the difference.": (
                lambda K, y, a, s, e: _value(K, y, a - s, 0)
            ),
            "α + α* equals |α − α*| only when one is zero, and here both can be positive.": (
                lambda K, y, a, s, e: _value(K, y, a - s, e * sum(abs(a - s)))
            ),
            "The quadratic term has a ½.": (
                lambda K, y, a, s, e: _value(K, y, a - s, e * sum(a + s), half=1)
            ),
        },
        hint="Start with c = alpha - alpha_star, and take the three terms one at a time.",
        moral="At the optimum it is 21/8, the primal's value in lesson 10.",
    ),
    Exercise(
        "lost_force",
        cases={
            "the straight tube": _with_a_loss(Linear(), 1.0, 0.5, lost=5),
            "an RBF tube": _with_a_loss(RBF(0.2), 3.0, 0.3, lost=0),
        },
        right=_recover,
        slips={
            "A free point lies on an edge of the tube, not on f itself.": (
                lambda K, y, c, C, e: _recover(K, y, c, C, 0)
            ),
            "A positive c is on the upper edge, y − f = ε, and a negative one on the lower.": (
                lambda K, y, c, C, e: _recover(K, y, c, C, -e)
            ),
        },
        hint="The c add up to zero. Put the lost one back, and take b from a free point only.",
        without=MACHINES,
        moral="As for the classifier, bound points say nothing exact about b.",
    ),
    Exercise(
        "sparsest_good",
        cases={
            "a noisy wave": _search(0.3, 4),
            "a quieter wave": _search(0.15, 10),
            "a third wave": _search(0.3, 11),
        },
        right=lambda *search: _choose(search, allow=1.05),
        slips={
            "That pair has the lowest error, but another is nearly as good with fewer support "
            "vectors.": lambda *search: _choose(search, allow=1.0),
            "That is the sparsest of all, but its error is too large.": (
                lambda *search: _choose(search, allow=np.inf)
            ),
        },
        hint="Fit every pair, keep those with error ≤ 1.05 × the least, and compare len(support_).",
        moral="When errors are too close to tell apart, take the simpler model.",
    ),
    Exercise(
        "squared_slack_fit",
        cases={
            "the six points": named("K y C", Linear()(_X), _Y, 2.0),
            "an RBF kernel": named("K y C", RBF(0.5)(_X), _Y, 10.0),
        },
        right=lambda K, y, C: _springs(K, y, 1 / C),
        slips={
            "Stationarity in ξ gives ξ = c/C, so the diagonal gains 1/C.": _springs,
            "The derivative of ½Cξ² is Cξ, with no 2.": lambda K, y, C: _springs(K, y, 0.5 / C),
            "b is an unknown too, and stationarity in b is the extra equation Σc = 0.": (
                lambda K, y, C: (np.linalg.solve(K + np.eye(len(y)) / C, y), 0.0)
            ),
        },
        hint="Use stationarity to write w and ξ through c. Then the N constraints, with Σc = 0, "
        "are N + 1 linear equations for c and b.",
        moral="This is the least-squares SVM. It needs no QP, but it has lost the sparsity.",
        tolerance=1e-5,
    ),
    Exercise(
        "tube_machine",
        cases={
            "an RBF kernel": named("K y C epsilon", RBF(0.5)(_X), _Y, 3.0, 0.5),
            "a small C, where none is free": named("K y C epsilon", RBF(1)(_X), _Y, 0.1, 0.2),
            "a tube that holds every point": named("K y C epsilon", RBF(1)(_X), _Y, 1.0, 6.0),
        },
        right=_machine,
        slips={
            "c is α − α*, and is positive for a point above the tube.": (
                lambda K, y, C, e: (_machine(K, -y, C, e)[0], _machine(K, y, C, e)[1])
            ),
            "Bound points would pull an average of the residuals away from b.": (
                lambda K, y, C, e: _averaged(K, y, _machine(K, y, C, e)[0])
            ),
        },
        hint="Get c as solve_tube does. With r = y − Kc, the best b has as many points above the "
        "tube as below it: think of the 2N numbers r − ε and r + ε.",
        without=MACHINES,
        moral="That is all of SVR: one QP, and one median.",
        tolerance=1e-4,
    ),
]
