"""Sums Σ cᵢK(xᵢ, x) over many points, a tile of the Gram matrix at a time.

Nearly all the time of a large fit or prediction is spent here. A tile fits in the processor's
cache, so each kernel value is computed, used and forgotten without a trip to main memory.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from svmlab.arrays import Matrix, Points, Vector
from svmlab.kernels import Kernel, Linear
from svmlab.pairwise import dense, squared_distances


def wide(X: Points) -> bool:
    """Whether X has so many features that the matrix product is most of a kernel's cost."""
    return bool(X.ndim == 2 and X.shape[1] > 100)


def tiles(X: Points, Z: Points) -> Iterator[tuple[slice, slice]]:
    """Cover the Gram matrix of X and Z with tiles: a slice of X's rows, and one of Z's."""
    side = 1024 if wide(X) else 256
    n, m = X.shape[0], Z.shape[0]
    width = max(1, min(m, max(side, side**2 // max(n, 1))))
    height = side**2 // width
    for i in range(0, n, height):
        for j in range(0, m, width):
            yield slice(i, i + height), slice(j, j + width)


def gram(kernel: Kernel, X: Points, Z: Points) -> Matrix:
    """Return the whole Gram matrix, with no temporary array larger than a tile."""
    K = np.empty((X.shape[0], Z.shape[0]))
    for i, j in tiles(X, Z):
        K[i, j] = kernel.gram(X[i], Z[j])
    return K


def combine(kernel: Kernel, X: Points, Z: Points, c: Matrix) -> Matrix:
    """Return K(X, Z) @ c, where c is a vector or has a column for each sum."""
    if isinstance(kernel, Linear):
        return dense(X @ (Z.T @ c))  # Forming w first saves a factor of N.
    result = np.zeros((X.shape[0], *c.shape[1:]))
    for i, j in tiles(X, Z):
        result[i] += kernel.gram(X[i], Z[j]) @ c[j]
    return result


def combine_with_sizes(kernel: Kernel, X: Points, Z: Points, c: Vector) -> tuple[Vector, Vector]:
    """Return K(X, Z) @ c, and the sum of the sizes of its terms, which sets its rounding."""
    if isinstance(kernel, Linear):
        return combine(kernel, X, Z, c), combine(kernel, abs(X), abs(Z), np.abs(c))
    result, sizes = np.zeros((2, X.shape[0]))
    for i, j in tiles(X, Z):
        K = kernel.gram(X[i], Z[j])
        result[i] += K @ c[j]
        sizes[i] += (K if isinstance(kernel, QuickRBF) else np.abs(K)) @ np.abs(c[j])
    if isinstance(kernel, QuickRBF):
        sizes *= 1 - X[:, -1]  # The exponent's own rounding grows with γ‖x‖².
    return result, sizes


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
        x *= np.sqrt(2 * self.gamma / np.log(2))
        P[:, -1] = np.einsum("ij,ij->i", x, x) / -2
        return P

    def gram(self, X: Points, Z: Points) -> Matrix:
        if wide(X):  # Adding the last two columns' terms apart is quicker than a copy.
            exponent: Matrix = X[:, :-2] @ Z[:, :-2].T
            exponent += X[:, -1:]
            exponent += Z[:, -1]
        else:
            exponent = X @ Z.T.take([*range(Z.shape[1] - 2), -1, -2], axis=0)
        if self.reach > 100:  # Numbers that underflow take the processor a hundred times as long.
            np.maximum(exponent, -600.0, out=exponent)
        return np.exp2(exponent, out=exponent)


def quick_rbf(gamma: float, X: Points) -> QuickRBF | None:
    """Return the quick form for this data, or None where it would cost more than four digits."""
    if sparse.issparse(X):
        return None
    origin = X.mean(axis=0)
    sizes = gamma * squared_distances(X, origin[None, :])
    # Far from the origin the exponent cancels. With a tiny γ, K = 1 − 1e-9 has few digits left.
    suits = sizes.max() < 1e4 and np.median(sizes) > 1e-4
    return QuickRBF(gamma, origin, float(sizes.max())) if suits else None


@dataclass(frozen=True, eq=False)
class Table(Kernel):
    """A precomputed kernel: its points are row and column numbers of a matrix."""

    values: Points

    def gram(self, X: Points, Z: Points) -> Matrix:
        return dense(self.values[np.ix_(X, Z)])
