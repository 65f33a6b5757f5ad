"""Explain a fit that failed, in terms of the caller's rows and arguments."""

import numpy as np
from scipy import sparse

from svmlab import kernels
from svmlab.arrays import Points, Rows, Vector
from svmlab.certificate import MAX_GAP, MAX_ROUNDING, Certificate, format_gap
from svmlab.errors import NotSeparableError
from svmlab.models.inputs import DENSE_ENTRIES
from svmlab.pairwise import dense
from svmlab.solvers import MAX_ROWS

_SLACK = "Allow slack with a finite C, such as C=1"


def refuse_too_many(n_rows: int) -> None:
    """Raise, before anything is allocated, if the dense QP would be too large."""
    if n_rows > MAX_ROWS:
        raise ValueError(
            f"{n_rows:,} rows are too many for a dense QP: the limit is {MAX_ROWS:,}, and "
            f"the Gram matrix alone would take {8e-9 * n_rows**2:,.1f} GB. Use "
            'solver="auto" or "smo", which need no more than cache_size for it.'
        )


def refuse_equal_rows(X: Points, rows: Rows, y: Vector, epsilon: float | None) -> None:
    """Raise if one point has two targets that no hard margin or hard tube can both meet."""
    if X.dtype == object or (sparse.issparse(X) and len(rows) * X.shape[1] > DENSE_ENTRIES):
        return  # The solver finds these too, with a less pointed message.
    points = np.ascontiguousarray(dense(X[rows]) + 0.0)  # That turns −0 into 0.
    group = np.unique(points.view(f"V{points[0].nbytes}").ravel(), return_inverse=True)[1]
    for shared in np.flatnonzero(np.bincount(group) > 1):
        same = np.flatnonzero(group == shared)
        pair = np.sort(same[[y[same].argmin(), y[same].argmax()]])
        (i, j), (first, second) = rows[pair], y[pair]
        if epsilon is None and first != second:
            raise NotSeparableError(
                f"No hard margin exists, because rows {i} and {j} are the same point with "
                f"opposite labels. {_SLACK}.",
                (i, j),
            )
        rounding = np.spacing(abs(first) + abs(second))
        if epsilon is not None and abs(first - second) > 2 * (epsilon + rounding):
            raise NotSeparableError(
                f"No hard tube exists, because rows {i} and {j} are the same point with targets "
                f"{first:g} and {second:g}, more than 2ε apart. {_SLACK}, or widen epsilon.",
                (i, j),
            )


def not_separable(
    X: Points, rows: Rows, direction: Vector, kernel: kernels.Kernel | None, epsilon: float | None
) -> NotSeparableError:
    """Return the error for a dual that is unbounded along `direction`, one entry a row."""
    involved = np.abs(direction) > 1e-9 * np.abs(direction).max()
    rows, direction = rows[involved], direction[involved]
    proved = isinstance(kernel, kernels.Linear) and _balances(dense(X[rows]), direction)
    if epsilon is None:
        cause = (
            f"{_average(rows[direction > 0])}, in one class, coincides with "
            f"{_average(rows[direction < 0])}, in the other"
        )
    else:
        cause = f"{_listed(rows)} cannot all lie within ε = {epsilon:g} of the fit"
    shape, remedy = (
        ("margin", _SLACK) if epsilon is None else ("tube", f"{_SLACK}, or widen epsilon")
    )
    if proved:
        return NotSeparableError(
            f"No hard {shape} exists, because {cause}. {remedy}.", sorted(rows)
        )
    sharper = ", or use a larger gamma" if isinstance(kernel, kernels.RBF) else ""
    return NotSeparableError(
        f"No hard {shape} exists to working precision: in the kernel's feature space, {cause}. "
        f"{remedy}{sharper}. If the features differ much in size, scale them first.",
        sorted(rows),
    )


def not_certified(certificate: Certificate, max_iter_reached: bool, gave_up: bool) -> str:
    """Return the warning for a model whose certificate failed."""
    gap = f" (gap {format_gap(certificate.gap)})" if certificate.gap > MAX_GAP else ""
    state = f"This fit is not certified optimal{gap}."
    if max_iter_reached:
        return f"{state} The solver stopped at max_iter: raise it, or set max_iter=-1."
    cause = "The problem is too ill-conditioned for float64."
    if gave_up:
        cause = "SMO converges too slowly on this problem, and has stopped."
    if certificate.rounding > MAX_ROUNDING:
        cause = f"Rounding may cause relative errors of {certificate.rounding:.0e}."
    return (
        f"{state} {cause} Scale the features, for example with StandardScaler. If they are "
        "scaled already, use a smaller C or degree, or with the RBF kernel a larger gamma."
    )


def _balances(X: Points, direction: Vector) -> bool:
    """Whether Σdᵢxᵢ = 0 in every column, however small: K alone cannot see the small ones."""
    X = X - X[0]
    return bool(
        (np.abs(direction @ X) <= 1e-8 * np.abs(X).max(axis=0) * np.abs(direction).max()).all()
    )


def _average(rows: Rows) -> str:
    return "a weighted average of " * (len(rows) > 1) + _listed(rows)


def _listed(rows: Rows) -> str:
    names = [str(row) for row in sorted(rows)]
    if len(names) > 8:
        names[6:] = [f"{len(names) - 6} more"]
    return f"row {names[0]}" if len(names) == 1 else f"rows {', '.join(names[:-1])} and {names[-1]}"
