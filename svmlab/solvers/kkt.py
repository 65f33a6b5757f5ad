"""The linear algebra of one cvxopt step, done with a single N×N Cholesky factorisation.

Left to itself, cvxopt would multiply out the 2N or 4N bound constraints at every step.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.linalg.blas import dsymv
from scipy.linalg.lapack import dpotrf, dpotrs

from svmlab.arrays import Matrix, Rows, U, Vector


def _view(column: Any) -> Vector:
    """Return a cvxopt column as a NumPy vector that shares its memory."""
    return np.asarray(column)[:, 0]


class Shortcut:
    """P = SᵀKS, where c = Sz. `report` is told the share of the work done."""

    def __init__(self, K: Matrix, row: Rows, sign: Vector, report: Callable[[float], None]) -> None:
        # K is symmetric, and its transpose has the column order that LAPACK works in.
        self.K, self.row, self.sign = K.T, row, sign
        self.report, self.steps = report, 0
        self.work = np.empty_like(self.K)
        self.ridge = 16 * U * K.trace()

    def S(self, z: Vector) -> Vector:
        return np.bincount(self.row, self.sign * z).astype(np.float64)

    def St(self, c: Vector) -> Vector:
        return self.sign * c[self.row]

    def __call__(self, x: Any, y: Any, alpha: float = 1.0, beta: float = 0.0) -> None:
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
