"""The dual as cvxopt takes it, in the letters of lesson 04:

    minimise ½ zᵀPz + qᵀz   subject to   Gz ≤ h  and  Az = b.

z holds the multipliers: an α for each row in classification, an α and an α* in regression.
Multiplier k belongs to `row[k]`, and adds `sign[k]` times itself to that row's c.
"""

from collections.abc import Callable

import numpy as np

from svmlab.arrays import Vector
from svmlab.formulations import load_cvxopt
from svmlab.gram import centred, largest
from svmlab.solvers.kkt import Shortcut
from svmlab.solvers.problem import Problem

_OPTIONS = {"abstol": 1e-10, "reltol": 1e-9, "feastol": 1e-8, "refinement": 0}
_BOX = 1e8  # cvxopt takes no infinite bound, and loses its way with a much larger one.
_FEW = 100  # multipliers; with more, cvxopt's own linear algebra is the slower


def interior_point(
    problem: Problem, max_steps: int, verbose: bool, report: Callable[[float], None]
) -> tuple[Vector, int]:
    """Return nearly optimal coefficients, and the steps taken."""
    cvxopt = load_cvxopt()
    up, down = np.flatnonzero(problem.hi > 0), np.flatnonzero(problem.lo < 0)
    row, sign = np.concatenate([up, down]), np.repeat([1.0, -1.0], [len(up), len(down)])
    C = np.concatenate([problem.hi[up], -problem.lo[down]])

    # cvxopt's tolerances are absolute, so choose units in which z and t are near 1.
    K, t = centred(problem.K), problem.t - np.median(problem.t)
    t_unit = _power_of_two(np.ptp(t) + problem.epsilon)
    z_unit = min(t_unit / _power_of_two(largest(K.diagonal())), _power_of_two(C.max()))
    K *= z_unit / t_unit
    C = np.minimum(C / z_unit, _BOX)

    if len(row) <= _FEW:
        P, kktsolver = cvxopt.matrix(np.outer(sign, sign) * K[np.ix_(row, row)]), None
    else:  # The same P, as a function that multiplies by it.
        P = Shortcut(K, row, sign, report)
        kktsolver = P.factor
    q = cvxopt.matrix((problem.epsilon - sign * t[row]) / t_unit)
    identity = cvxopt.spdiag([1.0] * len(row))
    G = cvxopt.sparse([-identity, identity])  # −z ≤ 0 and z ≤ C
    h = cvxopt.matrix(np.concatenate([np.zeros(len(row)), C]))
    A, b = cvxopt.matrix(sign[None, :]), cvxopt.matrix(0.0)
    options = _OPTIONS | {"maxiters": max_steps, "show_progress": verbose}
    try:
        result = cvxopt.solvers.qp(P, q, G, h, A, b, kktsolver=kktsolver, options=options)
    except (ArithmeticError, ValueError):
        return np.zeros(len(K)), 0  # Rounding broke its iteration. The finish can start from zero.

    # At the optimum each bound has zero slack or a zero multiplier. Guess that it is the smaller.
    z = np.nan_to_num(np.ravel(result["x"]))
    at_zero, at_C = (np.ravel(result["s"]) < np.ravel(result["z"])).reshape(2, -1)
    z = np.where(at_zero & (z <= C / 2), 0.0, np.where(at_C, C, z))
    return z_unit * np.bincount(row, sign * z).astype(float), int(result["iterations"])


def _power_of_two(size: float) -> float:
    """Return a power of two near `size`, or 1 for zero. Dividing by it rounds nothing."""
    return float(np.ldexp(1.0, np.frexp(size)[1]))
