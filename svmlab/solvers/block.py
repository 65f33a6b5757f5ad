"""Solve a part of the problem whose Gram matrix fits in memory.

Pair steps find out which coefficients are zero, free and bound, but are slow to settle the last
digits. Newton's leap settles them at once if the states are nearly right. Where both fail, as on
badly scaled data, the active-set method is slow but sure.
"""

import math
from dataclasses import dataclass

import numpy as np

from svmlab.arrays import Vector
from svmlab.solvers.active_set import finish
from svmlab.solvers.newton import leap
from svmlab.solvers.pairs import pair_steps
from svmlab.solvers.problem import Problem

_FIRST_LEAP = 0.02  # the slope, in margins, at which the states are worth guessing


@dataclass
class Budget:
    """What a run may still spend: the caller's steps, and time counted in pair steps."""

    max_steps: int
    effort: float
    steps: int = 0

    def allows(self, steps: int, cost: int = 1) -> int:
        """Return how many of these steps can be paid for, at `cost` pair steps each."""
        return max(0, min(steps, self.max_steps - self.steps, math.ceil(self.effort / cost)))

    def spend(self, steps: int, cost: int = 1) -> None:
        """Count steps that were taken."""
        self.steps += steps
        self.effort -= steps * cost


def solve_block(
    problem: Problem, c: Vector, tol: float, margin: float, budget: Budget
) -> tuple[Vector, bool]:
    """Improve c for a while. Return it, and whether no slope above `tol` is left."""
    gain, loss = problem.gains(c, problem.t - problem.K @ c)
    aim = max(tol, min(_FIRST_LEAP * margin, gain.max() - loss.min()))
    cost = _newton_cost(problem, c)
    while True:
        found = pair_steps(problem, c, max(tol, aim), budget.allows(4 * len(c) + 20 * cost))
        budget.spend(found.steps)
        c, cost = found.c, _newton_cost(problem, found.c)
        if (found.finished and aim <= tol) or not budget.allows(1):
            return c, found.finished and aim <= tol

        # A leap takes a few Newton steps, and fewer from close by. It must save more than that.
        stuck = not found.finished or aim < 1e-5 * margin
        next_round = max(2 * found.steps, len(c))
        close = next_round > 5 * cost or aim < 1e-3 * margin
        pays = close and next_round * math.log(aim / tol, 5) > 5 * cost
        if aim <= _FIRST_LEAP * margin and (stuck or pays):
            budget.spend(1, 4 * cost)
            if (optimum := leap(problem, c, tol)) is not None:
                return optimum, True
        if stuck:
            found = finish(problem, c, budget.allows(30 + 200 * len(c) // cost, 2 * cost))
            budget.spend(found.steps, 2 * cost)
            return found.c, found.finished
        aim /= 5


def _newton_cost(problem: Problem, c: Vector) -> int:
    """Return roughly how many pair steps take as long as one Newton step."""
    n_free = int(np.count_nonzero(problem.free(c)))
    return 15 + n_free**2 // 1000 + n_free**3 // 700_000
