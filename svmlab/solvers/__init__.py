"""Solve the dual: cvxopt gets close, and an active-set method finishes exactly.

Read `problem.py` first. Nothing here knows about labels, estimators or figures.
"""

from dataclasses import replace

import numpy as np

from svmlab.arrays import U, Vector
from svmlab.solvers.active_set import finish, safe_bound
from svmlab.solvers.interior_point import interior_point, natural_size
from svmlab.solvers.problem import Problem, Runaway, Solution

__all__ = ["MAX_ROWS", "Problem", "Runaway", "Solution", "solve"]

MAX_ROWS = 10_000  # Three N×N matrices are held at once: 2.4 GB at this size.
_BOX = 1e8  # cvxopt takes no infinite bound, and loses its way with a much larger one.
_INTERIOR_STEPS = 60
_PROBE_STEPS = 30
_WARM_STEPS = 400  # Past this, starting afresh is quicker.


def solve(
    problem: Problem, start: Vector | None = None, max_steps: int = -1, verbose: bool = False
) -> Solution:
    """Return the optimum. `start` may be the answer to a similar problem.

    Raises `Runaway` if the problem is hard and has no solution.
    """
    if np.ptp(problem.t) <= 2 * (problem.epsilon + U * np.abs(problem.t).max()):
        zero = np.zeros(len(problem.t))  # A level tube holds every target.
        return Solution(zero, problem.intercept(zero), steps=1, finished=True)
    if max_steps < 0:
        max_steps = 2000 + 30 * len(problem.t)
    # Overflow on hopeless data ends in `Runaway` or a failed certificate, which say more.
    with np.errstate(all="ignore"):
        if start is not None:
            warm = _attempt(problem, start, min(max_steps, _WARM_STEPS))
            if warm is not None and warm.finished:
                return warm
        elif problem.hard:
            # In few dimensions this proves a hard fit impossible long before cvxopt gives up.
            _attempt(problem, np.zeros(len(problem.t)), _PROBE_STEPS)
        return _from_cvxopt(problem, max_steps, verbose)


def _attempt(problem: Problem, start: Vector, max_steps: int) -> Solution | None:
    try:
        return finish(problem, start, max_steps)
    except Runaway:
        if problem.hard:
            raise
        return None


def _from_cvxopt(problem: Problem, max_steps: int, verbose: bool) -> Solution:
    boxed = problem.within(_BOX * natural_size(problem))
    guess, steps = interior_point(boxed, max(1, min(max_steps, _INTERIOR_STEPS)), verbose)
    solution = _attempt(problem, guess, max_steps - steps)
    if solution is None:
        # C is too large for float64 on this data. The optimum for a smaller C is the most useful
        # thing left to return. Its certificate will fail, and the caller is warned.
        solution = finish(boxed.within(safe_bound(problem)), guess, max_steps - steps)
    return replace(solution, steps=steps + solution.steps)
