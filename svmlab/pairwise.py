"""Dot products and squared distances between the rows of two arrays, dense or sparse."""

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from svmlab.arrays import Matrix, Points, Vector


def dense(X: Points) -> Matrix:
    """Return X as a dense float64 array."""
    return np.asarray(X.toarray() if sparse.issparse(X) else X, dtype=np.float64)


def dots(X: Points, Z: Points) -> Matrix:
    """Return x·v for each row x of X and v of Z."""
    return dense(X @ Z.T)


def squared_lengths(X: Points) -> Vector:
    """Return ‖x‖² for each row."""
    return dense((X.multiply(X) if sparse.issparse(X) else X * X).sum(axis=1)).ravel()


def squared_distances(X: Points, Z: Points) -> Matrix:
    """Return ‖x − v‖² for each pair, to full precision however far they are from the origin."""
    if not (sparse.issparse(X) or sparse.issparse(Z)):
        return dense(cdist(X, Z, "sqeuclidean"))
    X, Z = sparse.csr_array(X), sparse.csr_array(Z)
    lengths = squared_lengths(X)[:, None] + squared_lengths(Z)
    distances = lengths - 2 * dots(X, Z)
    # ‖x‖² + ‖v‖² − 2x·v cancels for close pairs, so those are subtracted directly.
    for i, close in enumerate(distances < 0.1 * lengths):
        if close.any():
            distances[i, close] = squared_lengths(Z[close] - X[[i] * close.sum()])
    return distances
