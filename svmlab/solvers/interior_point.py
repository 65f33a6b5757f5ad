"""A close answer from cvxopt's interior-point method.

cvxopt wants a smooth objective, so c is split into non-negative parts z, as in the lessons: one
α for each row in classification, an α and an α* in regression. With c = Sz, it solves

    minimise ½ zᵀ(SᵀKS)z + (ε − Sᵀt)ᵀz   subject to   Σ(Sz) = 0  and  0 ≤ z ≤ top.
"""

from collections.abc import Callable
from typing import Any

import cvxopt
import numpy as np
from scipy.linalg.blas import dsymv
from scipy.linalg.lapack import dpotrf, dpotrs

from svmlab.arrays import Matrix, Rows, U, Vector
from svmlab.solvers.conditioning import centred, largest, power_of_two
from svmlab.solvers.problem import Problem

Report = Callable[[float], None]
_OPTIONS = {"abstol": 1e-10, "reltol": 1e-9, "feastol": 1e-8, "refinement": 0}


def natural_size(problem: Problem) -> float:
    """Return the size of coefficient that moves f across the range of the targets."""
    K = problem.K
    squared_radius = largest(K.diagonal() - 2 * K.mean(axis=0) + K.mean())
    return power_of_two(float(np.ptp(problem.t))) / power_of_two(squared_radius)


def interior_point(
    problem: Problem, max_steps: int, verbose: bool, report: Report
) -> tuple[Vector, int]:
    """Return nearly optimal coefficients, and the steps taken. The bounds must be finite."""
    up, down = np.flatnonzero(problem.hi > 0), np.flatnonzero(problem.lo < 0)
    top = np.concatenate([problem.hi[up], -problem.lo[down]])
    row, sign = np.concatenate([up, down]), np.repeat([1.0, -1.0], [len(up), len(down)])

    # cvxopt's tolerances are absolute, so choose units in which c and t are near 1.
    c_unit = min(natural_size(problem), power_of_two(top.max()))
    t_unit = power_of_two(float(np.ptp(problem.t)) + problem.epsilon)
    K = centred(problem.K)
    K *= c_unit / t_unit
    q = (problem.epsilon - sign * (problem.t - np.median(problem.t))[row]) / t_unit
    top = top / c_unit

    system = _System(K, row, sign, report)
    try:
        result = cvxopt.solvers.qp(
            P=system.multiply_P,
            q=cvxopt.matrix(q),
            G=cvxopt.sparse([cvxopt.spdiag([s] * len(row)) for s in (-1.0, 1.0)]),
            h=cvxopt.matrix(np.concatenate([np.zeros(len(row)), top])),
            A=cvxopt.matrix(sign[None, :]),
            b=cvxopt.matrix(0.0),
            kktsolver=system.factor,
            options={**_OPTIONS, "maxiters": max_steps, "show_progress": verbose},
        )
    except (ArithmeticError, ValueError):
        # Rounding broke cvxopt's iteration. The exact finish can start from zero.
        return np.zeros(len(K)), 0

    # At the optimum each bound has zero slack or a zero multiplier. Guess that it is the smaller.
    z = np.nan_to_num(_view(result["x"]))
    at_zero, at_top = (_view(result["s"]) < _view(result["z"])).reshape(2, -1)
    z = np.where(at_zero & (z <= top / 2), 0.0, np.where(at_top, top, z))
    return c_unit * system.S(z), int(result["iterations"])


def _view(column: Any) -> Vector:
    """Return a cvxopt column as a NumPy vector that shares its memory."""
    return np.asarray(column)[:, 0]


class _System:
    """The linear algebra of one cvxopt step, done with a single N×N Cholesky factorisation.

    Left to itself, cvxopt would multiply out the 2N or 4N bound constraints at every step.
    """

    def __init__(self, K: Matrix, row: Rows, sign: Vector, report: Report) -> None:
        # K is symmetric, and its transpose has the column order that LAPACK works in.
        self.K, self.row, self.sign = K.T, row, sign
        self.report, self.steps = report, 0
        self.work = np.empty_like(self.K)
        self.ridge = 16 * U * K.trace()

    def S(self, z: Vector) -> Vector:
        return np.bincount(self.row, self.sign * z).astype(np.float64)

    def St(self, c: Vector) -> Vector:
        return self.sign * c[self.row]

    def multiply_P(self, x: Any, y: Any, alpha: float = 1.0, beta: float = 0.0) -> None:
        """Set y to alpha·Px + beta·y, as cvxopt asks."""
        Px = self.St(dsymv(1.0, self.K, self.S(_view(x))))
        _view(y)[:] = alpha * Px + beta * _view(y)

    def factor(self, W: dict[str, Any]) -> Callable[[Any, Any, Any], None]:
        """Return a solver for (SᵀKS + D)x + Sᵀ1 y = rhs with Σ(Sx) given; D comes from W."""
        self.steps += 1
        self.report(1 - 0.9**self.steps)  # A solve takes some twenty steps.
        di = _view(W["di"]).reshape(2, -1)
        D = (di**2).sum(axis=0)
        E = np.bincount(self.row, 1 / D)
        self.work[:] = self.K
        self.work[np.diag_indices(len(E))] += 1 / E + self.ridge
        L, failed = dpotrf(self.work, lower=True, clean=False, overwrite_a=True)
        if failed:
            raise ArithmeticError  # cvxopt then returns its last iterate.
        unit = dpotrs(L, np.ones(len(E)), lower=True)[0]

        def solve(x_io: Any, y_io: Any, z_io: Any) -> None:
            z = _view(z_io).reshape(2, -1)
            rhs = _view(x_io) + di[1] ** 2 * z[1] - di[0] ** 2 * z[0]
            # In terms of c = Sx the system is (K + 1/E)c + y = S(rhs/D)/E.
            reduced = self.S(rhs / D) / E
            c = dpotrs(L, reduced, lower=True)[0]
            y = (c.sum() - y_io[0]) / unit.sum()
            c -= y * unit
            x = (rhs - self.St(reduced - c / E)) / D
            x += self.St((c - self.S(x)) / E) / D  # Restores the digits lost where D is tiny.
            _view(z_io)[:] = (di * (np.stack([-x, x]) - z)).ravel()
            _view(x_io)[:] = x
            y_io[0] = float(y)

        return solve
