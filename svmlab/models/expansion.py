"""f(x) − b = Σ cᵢK(xᵢ, x), in the form of the kernel that suits the data best."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import sparse

from svmlab import kernels, sums
from svmlab.arrays import Matrix, Points, Rows, Vector
from svmlab.pairwise import dense

_LARGEST_VALUE = 1e150  # Its square must still fit in float64.
_PREPARED_AT_ONCE = 4096  # rows


@dataclass(frozen=True)
class Expansion:
    """Some training rows, and the means to compare any point with them.

    `kernel` acts on points as `prepare` returns them. For a precomputed kernel it is None: X then
    holds the values, and `points` are the numbers of its columns.
    """

    kernel: kernels.Kernel | None
    rows: Rows
    points: Points
    prepare: Callable[[Points], Points] | None = None

    def subset(self, keep: Rows) -> "Expansion":
        """Return the expansion over some of these rows, chosen by position."""
        return replace(self, rows=self.rows[keep], points=self.points[keep])

    def ready(self, X: Points) -> tuple[kernels.Kernel, Points]:
        """Return a kernel, and X's rows in the form that it takes."""
        if self.kernel is None:
            return sums.Table(X), np.arange(X.shape[0])
        return self.kernel, X if self.prepare is None else self.prepare(X)

    def combine(self, X: Points, c: Matrix) -> Matrix:
        """Return Σ cᵢK(xᵢ, x) for each row x of X. With a matrix c, one sum for each column."""
        result = np.empty((X.shape[0], *c.shape[1:]))
        for first in range(0, X.shape[0], _PREPARED_AT_ONCE):
            block = slice(first, first + _PREPARED_AT_ONCE)
            with np.errstate(all="ignore"):
                kernel, P = self.ready(X if X.shape[0] <= _PREPARED_AT_ONCE else X[block])
                result[block] = sums.combine(kernel, P, self.points, c)
            self.refuse_overflow(kernel, P, np.arange(P.shape[0]) + first, result[block])
        return result

    def refuse_overflow(self, kernel: kernels.Kernel, P: Points, rows: Rows, f: Matrix) -> None:
        """Raise if a sum for one of the prepared points P is spoilt by a huge kernel value."""
        if not np.abs(f).max(initial=0.0) < np.sqrt(_LARGEST_VALUE):
            worst = np.nan_to_num(np.abs(f).reshape(len(f), -1), nan=np.inf).max(axis=1).argmax()
            with np.errstate(all="ignore"):
                require_finite(kernel.gram(P[[worst]], self.points), rows[[worst]], self.rows)


def require_finite(K: Matrix, rows: Rows, columns: Rows) -> None:
    """Raise, with the caller's row numbers, unless float64 can work with these kernel values."""
    if not -_LARGEST_VALUE <= K.min() <= K.max() <= _LARGEST_VALUE:
        i, j = np.unravel_index(np.nan_to_num(np.abs(K), nan=np.inf).argmax(), K.shape)
        raise ValueError(
            f"The kernel overflows or is not finite: it gives {K[i, j]:.3g} for row {rows[i]} "
            f"with training row {columns[j]}. Scale the features with StandardScaler, or lower "
            "the degree or gamma."
        )


class Space:
    """The training data and their kernel, shared by all the machines of one fit."""

    def __init__(self, kernel: kernels.Kernel | None, X: Points, used: Rows, large: bool) -> None:
        self.kernel, self.X = kernel, X
        self.trusted = kernel is not None and kernel._always_valid
        self._quick = None
        if large and type(kernel) is kernels.RBF:
            with np.errstate(all="ignore"):
                self._quick = sums.quick_rbf(kernel.gamma, take(X, used))
                self._lifted = self._quick.lift(X) if self._quick else X

    @property
    def costly(self) -> bool:
        """Whether a kernel value takes longer to compute than to fetch from memory."""
        if self.kernel is None or isinstance(self.kernel, kernels.Linear):
            return False
        plain = self.trusted and self.X.dtype != object and not sparse.issparse(self.X)
        return not plain or sums.wide(self.X)

    def expansion(self, rows: Rows, *, quick: bool) -> Expansion:
        """Return the expansion over these rows: with every digit kept, or else in a quick form."""
        if self.kernel is None:
            return Expansion(None, rows, rows)
        if quick and self._quick:
            return Expansion(self._quick, rows, take(self._lifted, rows), self._quick.lift)
        points = take(self.X, rows)
        if quick and isinstance(self.kernel, kernels.Linear) and not sparse.issparse(points):
            prepare = partial(_measured_from, np.median(points, axis=0))
            return Expansion(self.kernel, rows, prepare(points), prepare)
        with np.errstate(all="ignore"):
            return Expansion(self.kernel._conditioned(points), rows, points)

    def ready(self, training: Expansion, rows: Rows) -> tuple[kernels.Kernel, Points]:
        """Return `training.ready` for some of the training data, without doing any of it twice."""
        if training.kernel is None:
            return sums.Table(self.X), rows
        if len(rows) == len(training.rows):
            return training.kernel, training.points
        return training.ready(self.X[rows])


def take(X: Points, rows: Rows) -> Points:
    """Return X[rows] for sorted rows, with no copy if they are all of them."""
    return X if len(rows) == X.shape[0] else X[rows]


def _measured_from(origin: Vector, X: Points) -> Matrix:
    return dense(X) - origin
