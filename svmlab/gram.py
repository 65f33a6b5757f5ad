"""The Gram matrix of some training rows: computed as it is needed, and tested as it is computed."""

from typing import Any

import numpy as np
from scipy.linalg import eigvalsh
from scipy.linalg.lapack import dpotrf

from svmlab import sums
from svmlab.arrays import Matrix, Points, Rows, Vector, take
from svmlab.errors import NotPSDError
from svmlab.kernels import Kernel, Linear
from svmlab.pairwise import squared_lengths

_ROUNDING = 1e-7  # Generous enough for a Gram matrix that was computed in float32.
_TESTED_WHOLE = 2000  # rows
_SAMPLE = 400  # rows of each block, for the test of a larger matrix


class Gram:
    """K for some prepared points, which are the caller's `rows`.

    A `trusted` kernel is semidefinite on any data. The matrix is held whole if its values are
    costly and it fits in `memory` bytes.
    """

    _c: Vector
    _product: Matrix
    _travelled: float

    def __init__(
        self, kernel: Kernel, points: Points, rows: Rows, trusted: bool, memory: float = 0.0
    ) -> None:
        self.kernel, self.points, self.rows, self.trusted = kernel, points, rows, trusted
        self._forget()
        self.held: Matrix | None = None
        self.cheap = isinstance(kernel, sums.QuickRBF | Linear) and not sums.wide(points)
        self.cheap &= isinstance(points, np.ndarray)
        costly, n = not (self.cheap or isinstance(kernel, sums.Table | Linear)), len(rows)
        if (costly and 8 * n**2 <= memory) or (not trusted and n <= _TESTED_WHOLE):
            self.block(np.arange(n))

    def on_demand(self, some: Rows, few_needed: bool) -> tuple[Any, ...]:
        """Return `block(some)` for the compiled loop, which can compute cheap rows by itself.

        That is: room for the rows, each one's place there or −1, and the diagonal; then two factors
        of the matrix, and whether their product is only the exponent of 2.
        """
        if self.cheap and few_needed:
            P, n = np.ascontiguousarray(take(self.points, some)), len(some)
            room = np.empty((n, n)), np.full(n, -1)
            if isinstance(self.kernel, sums.QuickRBF):
                return *room, np.ones(n), P, self.kernel.partner(P), True
            if (diagonal := squared_lengths(P)).max() < 1e100:
                return *room, diagonal, P, P.T.copy(), False
        K = self.block(some)
        return K, np.arange(len(K)), K.diagonal().copy(), K, K, False

    def block(self, some: Rows) -> Matrix:
        """Return the matrix for some of the rows, given by their positions in order."""
        if self.held is not None:
            return self.held if len(some) == len(self.rows) else self.held[np.ix_(some, some)]
        K, rows = sums.gram(self.kernel, take(self.points, some), self.trusted), self.rows[some]
        # No entry of a semidefinite matrix exceeds the largest on its diagonal.
        if not (self.trusted and K.diagonal().max() < 1e100):
            sums.require_finite(K, rows, rows)
        if not self.trusted and len(self.rows) > _TESTED_WHOLE:  # A sample fails far sooner.
            semidefinite(K[:: 1 + len(K) // _SAMPLE, :: 1 + len(K) // _SAMPLE])
        if not self.trusted and (len(self.rows) <= _TESTED_WHOLE or len(some) == len(self.rows)):
            K = semidefinite(K)
        if len(some) == len(self.rows):
            self.held = K
        return K

    def product(self, c: Vector, sizes: Vector) -> Matrix:
        """Return two rows, Kc and |K|·sizes. Where c is zero, so must `sizes` be."""
        kernel, P, used = self.kernel, self.points, c.nonzero()[0]
        if self.held is not None and not self.cheap:
            kernel, P = sums.Table(self.held), np.arange(len(c))
        product = sums.with_sizes(kernel, P, P[used], c[used], sizes[used])
        sums.refuse_overflow(kernel, P, P[used], product[1], self.rows, self.rows[used])
        return product

    def times(self, c: Vector) -> tuple[Vector, Vector]:
        """Return Kc, and for each entry the sum of its terms' sizes, which sets its rounding.

        Only the change from the last c is multiplied out, until that has cost a digit.
        """
        if moved := np.abs(c - self._c).sum():
            self._travelled += moved
            if self._travelled > 8 * np.abs(c).sum():
                self._forget()
                return self.times(c)
            self._product = self._product + self.product(c - self._c, np.abs(c) - np.abs(self._c))
            self._c = c.copy()
        return self._product[0], np.abs(self._product[1])

    def _forget(self) -> None:
        self._c, self._product = np.zeros(len(self.rows)), np.zeros((2, len(self.rows)))
        self._travelled = 0.0


def largest(K: Matrix) -> float:
    """Return the largest absolute entry, without a copy of the matrix."""
    return float(max(K.max(), -K.min()))


def centred(K: Matrix) -> Matrix:
    """Return K with its row and column means removed: all of it that matters when Σc = 0."""
    means = K.mean(axis=0)
    result: Matrix = K - means
    result -= (means - means.mean())[:, None]
    return result


def semidefinite(K: Matrix) -> Matrix:
    """Return K made exactly symmetric, or raise if it is no Gram matrix even up to rounding."""
    noise = _ROUNDING * len(K) * largest(K)
    if (asymmetry := largest(K - K.T)) > noise:
        raise NotPSDError(
            "The kernel is not symmetric, so it is not positive semidefinite: K(x, v) and K(v, x) "
            f"differ by up to {asymmetry:.4g}. A kernel must be a dot product, φ(x)·φ(v)."
        )
    K = (K + K.T) / 2
    shifted = centred(K)
    shifted.flat[:: len(K) + 1] += noise
    # A Cholesky factor exists only if no eigenvalue is below −noise, and it is far cheaper.
    if noise > 0 and dpotrf(shifted.T, overwrite_a=True)[1] != 0:
        lowest = float(eigvalsh(centred(K), subset_by_index=(0, 0))[0])
        advice = 'Use kernel="rbf", "linear", or "poly" with coef0 ≥ 0.'
        if lowest > -1e-3 * len(K) ** 0.5 * largest(K):
            advice += (
                " If this is a valid kernel whose values were rounded, save more digits, or add a "
                f"little to the diagonal, such as K + {-2 * lowest:.1g} * np.eye(len(K))."
            )
        raise NotPSDError(
            "The kernel is not positive semidefinite on this data: its centred Gram matrix has "
            f"the eigenvalue {lowest:.4g}. No feature map has these dot products, and the dual is "
            f"not concave. {advice}",
            lowest,
        )
    return K
