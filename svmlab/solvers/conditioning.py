"""What the solvers need to know about a Gram matrix before they start."""

import numpy as np
from scipy.linalg import eigvalsh
from scipy.linalg.lapack import dpotrf

from svmlab.arrays import Matrix
from svmlab.errors import NotPSDError

# Generous enough for a Gram matrix that was computed in float32.
_ROUNDING = 1e-7


def largest(K: Matrix) -> float:
    """Return the largest absolute entry, without a copy of the matrix."""
    return float(max(K.max(), -K.min()))


def centred(K: Matrix) -> Matrix:
    """Return K with its row and column means removed: all of it that matters when Σc = 0."""
    means = K.mean(axis=0)
    result: Matrix = K - means
    result -= (means - means.mean())[:, None]
    return result


def power_of_two(size: float) -> float:
    """Return a power of two near `size`, or 1 for zero. Dividing by it rounds nothing."""
    return float(np.ldexp(1.0, np.frexp(size)[1]))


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
        raise NotPSDError(
            "The kernel is not positive semidefinite on this data: its centred Gram matrix has "
            f"the eigenvalue {lowest:.4g}. No feature map has these dot products, and the dual is "
            'not concave. Use kernel="rbf", "linear", or "poly" with coef0 ≥ 0.',
            lowest,
        )
    return K
