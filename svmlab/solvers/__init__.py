"""Solve the dual. In `solve`, cvxopt gets close and an active-set method finishes exactly.

`SMO` is for problems whose Gram matrix is too large to hold.

Read `problem.py` first. Nothing here knows about labels, estimators or figures.
"""

from dataclasses import replace

import numpy as np

from svmlab.arrays import U, Vector
from svmlab.solvers.active_set import finish, safe_bound
from svmlab.solvers.block import Budget
from svmlab.solvers.gram import Gram
from svmlab.solvers.interior_point import Report, interior_point, natural_size
from svmlab.solvers.pairs import pair_steps
from svmlab.solvers.problem import Problem, Runaway, Solution
from svmlab.solvers.smo import SMO

__all__ = ["MAX_ROWS", "SMO", "Budget", "Gram", "Problem", "Runaway", "Solution", "solve"]

MAX_ROWS = 10_000  # Three N×N matrices are held at once: 2.4 GB at this size.
_BOX = 1e8  # cvxopt takes no infinite bound, and loses its way with a much larger one.
_INTERIOR_STEPS = 60
_PROBE_STEPS = 30
_MANY_ROWS = 200
_WARM_STEPS = 400  # Past this, starting afresh is quicker.


def solve(
    problem: Problem, start: Vector | None, max_steps: int, verbose: bool, report: Report
) -> Solution:
    """Return the optimum. `start` may be the answer to a similar problem.

    `report` is told the share of the work done.
    Raises `Runaway` if the problem is hard and has no solution.
    """
    if np.ptp(problem.t) <= 2 * (problem.epsilon + U * np.abs(problem.t).max()):
        zero = np.zeros(len(problem.t))  # A level tube holds every target.
        return Solution(zero, problem.intercept(zero, problem.t), steps=1, finished=True)
    if max_steps < 0:
        max_steps = 2000 + 30 * len(problem.t)
    # Overflow on hopeless data ends in `Runaway` or a failed certificate, which say more.
    with np.errstate(all="ignore"):
        if start is not None:
            warm = _attempt(problem, _nearer(problem, start), min(max_steps, _WARM_STEPS))
            if warm is not None and warm.finished:
                return warm
        elif problem.hard:
            # In few dimensions this proves a hard fit impossible long before cvxopt gives up.
            _attempt(problem, np.zeros(len(problem.t)), _PROBE_STEPS)
        return _from_cvxopt(problem, max_steps, verbose, report)


def _nearer(problem: Problem, start: Vector) -> Vector:
    """Let pair steps, which cost a thirtieth of an active-set step, make the easy changes."""
    if problem.hard or len(start) < _MANY_ROWS:
        return start
    tol = 0.003 * float(problem.t.std())
    return pair_steps(problem, problem.feasible(start), tol, max_steps=len(start)).c


def _attempt(problem: Problem, start: Vector, max_steps: int) -> Solution | None:
    try:
        return finish(problem, start, max_steps)
    except Runaway:
        if problem.hard:
            raise
        return None


def _from_cvxopt(problem: Problem, max_steps: int, verbose: bool, report: Report) -> Solution:
    boxed = problem.within(_BOX * natural_size(problem))
    guess, steps = interior_point(boxed, max(1, min(max_steps, _INTERIOR_STEPS)), verbose, report)
    solution = _attempt(problem, guess, max_steps - steps)
    if solution is None:
        # C is too large for float64 on this data. The optimum for a smaller C is the most useful
        # thing left to return. Its certificate will fail, and the caller is warned.
        solution = finish(boxed.within(safe_bound(problem)), guess, max_steps - steps)
    return replace(solution, steps=steps + solution.steps)
