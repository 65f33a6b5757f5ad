"""A Gram matrix in a form from which the compiled loop can compute any row."""

from typing import NamedTuple

import numpy as np

from svmlab._support.arrays import Matrix, Points, Vector
from svmlab.kernels import Kernel, Linear, Polynomial
from svmlab.solvers.large.quick_forms import QuickRBF, is_wide

# These stand in place of a degree.
EXPONENTIAL = -1
TABLE = -2

_HIGHEST_DEGREE = 10  # The loop multiplies once for each degree.


class Factors(NamedTuple):
    """A Gram matrix whose entry (i, j) is `points[i] @ points[j]`, to the power `degree`.

    If `degree` is `EXPONENTIAL`, the points are those that `QuickRBF` has lifted. If it is `TABLE`,
    they are the matrix itself.
    """

    points: Matrix
    diagonal: Vector
    degree: int

    @classmethod
    def holding(cls, K: Matrix) -> "Factors":
        """Return a matrix whose entries are all there already."""
        return cls(_as_compiled(K), K.diagonal().copy(), TABLE)

    @classmethod
    def of(cls, kernel: Kernel, points: Matrix) -> "Factors":
        """Return the Gram matrix of a kernel that `has_factors`."""
        points = _as_compiled(points)
        if isinstance(kernel, QuickRBF):
            return cls(points, np.ones(len(points)), EXPONENTIAL)
        degree = 1
        if isinstance(kernel, Polynomial):
            degree = int(kernel.degree)
            # The dot products of the rows (√γ x, √coef0) are γ x·v + coef0.
            constants = np.full(len(points), np.sqrt(kernel.coef0))
            points = np.column_stack([np.sqrt(kernel.gamma) * points, constants])
        return cls(points, np.vecdot(points, points) ** degree, degree)


def has_factors(kernel: Kernel, points: Points) -> bool:
    """Whether the compiled loop can compute this kernel's rows sooner than it could fetch them."""
    if not isinstance(points, np.ndarray) or is_wide(points):
        return False
    if type(kernel) is Polynomial:
        return kernel.coef0 >= 0 and 1 <= kernel.degree <= _HIGHEST_DEGREE
    return type(kernel) in (QuickRBF, Linear)


def _as_compiled(array: Matrix) -> Matrix:
    """For an array in another order, or a read-only one, numba would compile the loop again."""
    return np.require(array, requirements=["C_CONTIGUOUS", "WRITEABLE"])
