"""A plain door to cvxopt, for the quadratic programs that the lessons write out."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from svmlab.arrays import Vector

__all__ = ["solve_qp"]


def load_cvxopt() -> Any:
    """Return the cvxopt package, or say what to do without it."""
    try:
        import cvxopt
    except ImportError as error:
        raise ImportError(
            f'cvxopt cannot be loaded ({error}). Fit with solver="smo", which does without it, or '
            "install it again: see Troubleshooting, in svmlab's manual."
        ) from None
    return cvxopt


def solve_qp(
    P: ArrayLike,
    q: ArrayLike,
    G: ArrayLike,
    h: ArrayLike,
    A: ArrayLike | None = None,
    a: ArrayLike | None = None,
) -> Vector:
    """Return the z that minimises ½ zᵀPz + qᵀz subject to Gz ≤ h, and to Az = a if A is given.

    The answer is cvxopt's own, with no exact finish: an entry that should be zero is merely tiny.
    """
    if (A is None) != (a is None):
        raise ValueError("An equality constraint needs both A and a.")
    n = np.size(q)
    arrays = {"P": np.atleast_2d(P), "q": np.ravel(q), "G": np.atleast_2d(G), "h": np.ravel(h)}
    shapes = {"P": (n, n), "G": (np.size(h), n)}
    if A is not None and a is not None:
        arrays |= {"A": np.atleast_2d(A), "a": np.ravel(a)}
        shapes["A"] = np.size(a), n
    for name, array in arrays.items():
        if array.shape != shapes.get(name, array.shape):
            raise ValueError(f"{name} should have shape {shapes[name]}, but has {array.shape}.")
        if not np.isfinite(array).all():
            raise ValueError(f"{name} must be finite. Leave out a constraint with no limit.")
    square = arrays["P"].astype(float)
    noise = 1e-9 * n * np.abs(square).max()
    if np.abs(square - square.T).max() > noise or np.linalg.eigvalsh(square)[0] < -noise:
        raise ValueError("P must be symmetric and positive semidefinite. Is its sign right?")

    cvxopt = load_cvxopt()
    matrices = [cvxopt.matrix(array.astype(float)) for array in arrays.values()]
    for tolerance in 1e-10, 1e-7:  # Rounding can keep cvxopt from the first.
        options = dict.fromkeys(["abstol", "reltol", "feastol"], tolerance)
        try:
            result = cvxopt.solvers.qp(*matrices, options=options | {"show_progress": False})
        except (ArithmeticError, ValueError):
            continue
        if result["status"] == "optimal":
            return np.ravel(result["x"])
    raise ValueError(
        "cvxopt found no optimum. The constraints may contradict each other, or the objective "
        "may fall without limit."
    )
