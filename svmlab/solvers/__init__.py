"""Solve the dual of `problem.py`. Nothing here knows about labels, estimators or figures.

In `solve`, cvxopt gets close and an active-set method finishes exactly. `smo.py` is for more rows.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from svmlab.arrays import U, Vector
from svmlab.solvers.finish import finish, safe_bound
from svmlab.solvers.legacy import SMO, Budget, Gram
from svmlab.solvers.problem import Problem, Runaway, Solution
from svmlab.solvers.qp import interior_point

__all__ = ["MAX_ROWS", "SMO", "Budget", "Gram", "Problem", "Runaway", "Solution", "solve"]

MAX_ROWS = 10_000  # Three N×N matrices are held at once: 2.4 GB at this size.


def solve(
    problem: Problem,
    start: Vector | None,
    max_steps: int,
    verbose: bool,
    report: Callable[[float], None],
) -> Solution:
    """Return the optimum. `start` may be the answer to a similar problem.

    `report` is told the share of the work done.
    Raises `Runaway` if the problem is hard and has no solution.
    """
    zero = np.zeros(len(problem.t))
    if np.ptp(problem.t) <= 2 * (problem.epsilon + U * np.abs(problem.t).max()):
        return Solution(zero, problem.intercept(zero, problem.t), 1, True)  # A level tube will do.
    max_steps = int(max_steps) if max_steps >= 0 else 2000 + 30 * len(zero)
    # Overflow on hopeless data ends in `Runaway` or a failed certificate, which say more.
    with np.errstate(all="ignore"):
        if start is not None:
            warm = _attempt(problem, start, min(max_steps, 400))
            if warm is not None and warm.finished:
                return warm
        elif problem.hard:  # In few dimensions, a quick proof if there is no solution.
            _attempt(problem, zero, 30)
        guess, steps = interior_point(problem, max(1, min(max_steps, 60)), verbose, report)
        solution = _attempt(problem, guess, max_steps - steps)
        if solution is None:
            # C is too large for float64 on this data. The optimum for a smaller C is the most
            # useful thing left to return. Its certificate will fail, and the caller is warned.
            solution = finish(problem.within(safe_bound(problem)), guess, max_steps - steps)
    return replace(solution, steps=steps + solution.steps)


def _attempt(problem: Problem, start: Vector, max_steps: int) -> Solution | None:
    try:
        return finish(problem, start, max_steps)
    except Runaway:
        if problem.hard:
            raise
        return None
