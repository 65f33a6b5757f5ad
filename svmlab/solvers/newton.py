"""A short cut to the optimum, for when nearly every coefficient is in its final state.

Suppose that the free coefficients are the right ones, and solve the linear system that puts their
points on the margin. Then fix those that overshot, free those that now want to move, and repeat.
Unlike the active-set method this changes many states at once, so it is quick, but it may go round
in circles. Its answer is used only if it meets every optimality condition.
"""

import numpy as np

from svmlab.arrays import U, Vector
from svmlab.solvers.basis import Basis
from svmlab.solvers.problem import Problem

_TRIES = 12
_FEW = 12  # changes of state
_SNAP = 1e-9  # of the largest coefficient
_FINE = 1e-10  # rounding in f that is always acceptable, as a share of the targets' range


def leap(problem: Problem, start: Vector, tol: float) -> Vector | None:
    """Return the optimum, or None if this way fails or its rounding might exceed `tol`."""
    K, t, c = problem.K, problem.t, start.copy()
    free, side = problem.free(c), np.sign(c)
    largest, farthest, fewest = np.abs(K.diagonal()).max(), np.abs(t).max(), len(c)
    for _ in range(_TRIES):
        basis = Basis(K, np.flatnonzero(free))
        rows, edge = basis.rows, t - problem.epsilon * side
        if not len(rows):
            return None
        c[rows[0]] += problem.total - c.sum()
        c[rows] += basis.level((edge - K @ c)[rows])
        Kc, size = K @ c, np.abs(c)
        b, noise = (edge - Kc)[rows[0]], 4 * U * (largest * size.sum() + farthest)

        bound, tiny = np.where(side > 0, problem.hi, problem.lo), _SNAP * size.max()
        to_zero, to_bound = free & (side * c <= tiny), free & (side * (bound - c) <= tiny)
        c = np.where(to_zero, 0.0, np.where(to_bound, bound, c))
        gain, loss = problem.gains(c, t - Kc)
        rise, fall = gain > b + noise, loss < b - noise
        stays = free & ~to_zero & ~to_bound
        now_free = stays | (~free & (rise | fall))
        changes = int(np.count_nonzero(now_free != free))
        if not changes:
            return c if noise <= max(tol, _FINE * np.ptp(t)) and not (rise | fall).any() else None
        if changes > max(fewest, _FEW):
            return None  # It is getting worse.
        fewest = min(fewest, changes)
        side = np.where(c != 0, np.sign(c), np.where(rise, 1.0, -1.0))
        free = now_free
    return None
