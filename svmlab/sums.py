"""Sums Σ cᵢK(xᵢ, x) over many points, a tile of the Gram matrix at a time.

Nearly all the time of a large fit or prediction is spent here. A tile fits in the processor's
cache, so each kernel value is computed, used and forgotten without a trip to main memory.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from svmlab.arrays import Matrix, Points, Rows, Vector, take
from svmlab.kernels import RBF, Kernel, Linear, _LinearFrom
from svmlab.pairwise import dense, shifted

_LARGEST = 1e150  # The square of a kernel value must still fit in float64.


def wide(X: Points) -> bool:
    """Whether X has so many features that the matrix product is most of a kernel's cost."""
    return bool(X.ndim == 2 and X.shape[1] > 100)


def prepared(kernel: Kernel | None, X: Points, rows: Rows) -> tuple[Kernel, Points]:
    """Return a kernel and points for these rows of X, with each point's own work done once."""
    if kernel is None:
        return Table(X), rows
    if isinstance(kernel, _LinearFrom):
        return Linear(), shifted(take(X, rows), kernel.origin)
    return kernel, kernel.lift(take(X, rows)) if isinstance(kernel, QuickRBF) else take(X, rows)


def tiles(kernel: Kernel, X: Points, Z: Points) -> Iterator[tuple[slice, slice, Matrix]]:
    """Yield slices of X's rows and of Z's, with the kernel's values between them."""
    side = 1024 if wide(X) else 256
    n, m = X.shape[0], Z.shape[0]
    width = max(1, min(m, max(side, side**2 // max(n, 1))))
    for i in range(0, n, height := side**2 // width):
        for j in range(0, m, width):
            some, others = slice(i, i + height), slice(j, j + width)
            yield some, others, kernel.gram(X[some], Z[others])


def gram(kernel: Kernel, X: Points, symmetric: bool = False) -> Matrix:
    """Return the Gram matrix of X, with no temporary array larger than a tile."""
    n, side = X.shape[0], 1024 if wide(X) else 256
    if n <= 2 * side:
        return np.ascontiguousarray(kernel.gram(X, X), dtype=np.float64)
    K = np.empty((n, n))
    for i in range(0, n, side):
        for j in range(i * symmetric, n, side):
            K[i : i + side, j : j + side] = tile = kernel.gram(X[i : i + side], X[j : j + side])
            if symmetric and j > i:
                K[j : j + side, i : i + side] = tile.T
    return K


def combine(kernel: Kernel, X: Points, Z: Points, c: Matrix) -> Matrix:
    """Return K(X, Z) @ c, where c is a vector or has a column for each sum."""
    if isinstance(kernel, Linear):
        return dense(X @ (Z.T @ c))  # Forming w first saves a factor of N.
    if 0 < X.shape[0] * Z.shape[0] <= 256**2:
        return kernel.gram(X, Z) @ c
    result = np.zeros((X.shape[0], *c.shape[1:]))
    for i, j, K in tiles(kernel, X, Z):
        result[i] += K @ c[j]
    return result


def with_sizes(kernel: Kernel, X: Points, Z: Points, c: Vector, sizes: Vector) -> Matrix:
    """Return two rows, K(X, Z) @ c and |K(X, Z)| @ sizes, for points Z that are among X."""
    if isinstance(kernel, Linear):
        return np.array([combine(kernel, X, Z, c), combine(kernel, abs(X), abs(Z), sizes)])
    result = np.zeros((2, X.shape[0]))
    if isinstance(kernel, Table):  # By symmetry, rows may stand for columns, and are read faster.
        for k in range(0, len(Z), step := 1 + 2**16 // len(X)):
            K = kernel.gram(Z[k : k + step], X)
            result += c[k : k + step] @ K, sizes[k : k + step] @ np.abs(K, out=K)
    elif isinstance(kernel, QuickRBF):
        result = combine(kernel, X, Z, np.array([c, sizes]).T).T
        result[1] *= 1 - X[:, -1]  # The exponent's own rounding grows with γ‖x‖².
    else:
        for i, j, K in tiles(kernel, X, Z):
            result[:, i] += K @ c[j], np.abs(K) @ sizes[j]
    return result


def refuse_overflow(
    kernel: Kernel, X: Points, Z: Points, f: Matrix, rows: Rows, columns: Rows
) -> None:
    """Raise if the sum f for one of the points X is spoilt by a huge kernel value."""
    if not np.abs(f).max(initial=0.0) < _LARGEST**0.5:
        worst = np.nan_to_num(np.abs(f).reshape(len(f), -1), nan=np.inf).max(axis=1).argmax()
        require_finite(kernel.gram(X[[worst]], Z), rows[[worst]], columns)


def require_finite(K: Matrix, rows: Rows, columns: Rows) -> None:
    """Raise, with the caller's row numbers, unless float64 can work with these kernel values."""
    if not -_LARGEST <= K.min() <= K.max() <= _LARGEST:
        i, j = np.unravel_index(np.nan_to_num(np.abs(K), nan=np.inf).argmax(), K.shape)
        raise ValueError(
            f"The kernel overflows or is not finite: it gives {K[i, j]:.3g} for row {rows[i]} "
            f"with training row {columns[j]}. Scale the features with StandardScaler, or lower "
            "the degree or gamma."
        )


@dataclass(frozen=True, eq=False)
class QuickRBF(Kernel):
    """The RBF kernel as one matrix product and one `exp`, on points that `lift` has prepared.

    −γ‖x − v‖² = 2γ x·v − γ‖x‖² − γ‖v‖², which is a dot product once each point carries two more
    columns, 1 and −γ‖x‖². The three terms cancel, so this is for data near `origin` only.
    """

    gamma: float
    origin: Vector
    reach: float  # the largest γ‖x − origin‖² in the training data

    def lift(self, X: Points) -> Matrix:
        """Return the rows (√(2γ) x, 1, −γ‖x‖²). γ is divided by ln 2, for the quicker exp2."""
        P = np.ones((X.shape[0], X.shape[1] + 2))
        x = np.subtract(dense(X), self.origin, out=P[:, :-2])
        x *= (2 * self.gamma / np.log(2)) ** 0.5
        P[:, -1] = np.einsum("ij,ij->i", x, x) / -2
        return P

    def partner(self, Z: Matrix) -> Matrix:
        """Return the lifted points as columns, with their last two entries swapped."""
        columns = Z.T.copy()
        columns[-2], columns[-1] = Z[:, -1], 1.0
        return columns

    def gram(self, X: Points, Z: Points) -> Matrix:
        if wide(X):  # Adding the last two columns' terms apart is quicker than a copy.
            exponent: Matrix = X[:, :-2] @ Z[:, :-2].T
            exponent += X[:, -1:]
            exponent += Z[:, -1]
        else:
            exponent = X @ self.partner(Z)
        if self.reach > 100:  # Numbers that underflow take the processor a hundred times as long.
            np.maximum(exponent, -600.0, out=exponent)
        return np.exp2(exponent, out=exponent)


def quick_form(kernel: Kernel, X: Points) -> Kernel:
    """Return the kernel's quickest form that costs no more than four digits on this data."""
    if type(kernel) is RBF and not sparse.issparse(X):
        origin = X.mean(axis=0)
        sizes = kernel.gamma * np.einsum("ij,ij->i", *2 * [X - origin])
        # Far from the origin the exponent cancels. With a tiny γ, K = 1 − 1e-9 has few digits left.
        if sizes.max() < 1e4 and np.median(sizes) > 1e-4:
            return QuickRBF(kernel.gamma, origin, float(sizes.max()))
    return kernel._conditioned(X)


@dataclass(frozen=True, eq=False)
class Table(Kernel):
    """A precomputed kernel: its points are row and column numbers of a matrix."""

    values: Points

    def gram(self, X: Points, Z: Points) -> Matrix:
        whole = len(Z) == self.values.shape[1] and (Z[1:] > Z[:-1]).all()
        return dense(self.values[X] if whole else self.values[np.ix_(X, Z)])
