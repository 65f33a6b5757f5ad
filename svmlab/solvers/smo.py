"""Sequential minimal optimisation: solve a large problem a part at a time.

All that is kept for every row is its coefficient and its residual r = t − Kc. Then repeat:

1. Choose a *working set*: the free rows, and some of the rows that most want to move.
2. Optimise those with the others held fixed. A small set goes to `solve_block`. A large one is
   solved by these same three steps, which is known as shrinking.
3. Bring every residual up to date, which rechecks the rows that were left out.

The *slope* is the largest gain less the smallest loss (see `Problem.gains`). It is in the units of
f, so it is judged against the *margin*: the spread of the targets, which for labels is about 1.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmlab.arrays import Rows, Vector
from svmlab.solvers.active_set import finish, safe_bound
from svmlab.solvers.block import Budget, solve_block
from svmlab.solvers.problem import Problem, Runaway, Solution

_NEWCOMERS = 512  # the most rows that join a block at once
_SHRINK_ABOVE = 6000  # rows; a quarter of them are then the working set
_NEAR = 0.1  # the slope, in margins, below which few rows still change their state
_ROUGH = 0.2  # the share of the slope that is left in a part that is solved roughly
_EXACT = 1e-12  # a slope, in margins, that stands for none


@dataclass
class SMO:
    """One run of the solver.

    `block_rows` limits the size of a block. `polish` says, from the number of free rows, whether to
    go past `tol` to the exact optimum. `report` is told the steps, the slope and the share done.
    """

    tol: float
    block_rows: int
    budget: Budget
    polish: Callable[[int], bool]
    report: Callable[[int, float, float], None]

    def solve(self, problem: Problem) -> Solution:
        """Return the answer, or the best reached. Raises `Runaway` if a hard problem has none."""
        self._margin = float(problem.t.std()) or 1.0
        try:
            return self._solve(problem)
        except Runaway:
            if problem.hard:
                raise
        # C is too large for float64 on this data. As in the dense solver, settle for a smaller C.
        limit = self._safe / len(problem.t)
        try:
            return self._solve(problem.within(limit))
        except Runaway:
            zero = np.zeros(len(problem.t))
            return Solution(zero, problem.intercept(zero, problem.t), self.budget.steps, False)

    def _solve(self, problem: Problem) -> Solution:
        c, r = np.zeros(len(problem.t)), problem.t.copy()
        tol = self.tol * min(1.0, float(np.ptp(problem.t)) / 2)  # or c = 0 would fit tiny targets
        self._descend(problem, c, r, max(tol, _NEAR * self._margin), whole=True)
        if self.polish(int(np.count_nonzero(problem.free(c)))):
            tol = min(tol, _EXACT * self._margin)
        finished = self._descend(problem, c, r, tol, whole=True)
        return Solution(problem.feasible(c), problem.intercept(c, r), self.budget.steps, finished)

    def _descend(self, problem: Problem, c: Vector, r: Vector, tol: float, whole: bool) -> bool:
        """Improve c and r in place, and return whether no slope above `tol` is left."""
        gain, loss = problem.gains(c, r)
        rounding = 0.0
        while (slope := float(gain.max() - loss.min())) > max(tol, rounding):
            if not self.budget.allows(1):
                return False
            if whole:
                self._tell(gain, loss, slope)
            size, share, shrink = self._next_part(problem, c, slope)
            rows = working_set(problem, c, gain, loss, size)
            old, aim = c[rows], max(share * slope, tol / 2)
            try:
                new, done = (self._shrunk if shrink else self._block)(problem, rows, c, r, aim)
            except Runaway as runaway:
                raise Runaway(np.bincount(rows, runaway.direction, len(c)).astype(float)) from None

            moved = np.flatnonzero(new != old)
            r -= problem.K.times(rows[moved], (new - old)[moved])
            c[rows] = new
            gain, loss = problem.gains(c, r)
            # Whatever slope is left in a part that was solved to the end can only be rounding.
            rounding = float(gain[rows].max() - loss[rows].min()) if done else 0.0
            rounding *= 4 * (rounding > aim)
        return True

    def _next_part(self, problem: Problem, c: Vector, slope: float) -> tuple[int, float, bool]:
        """Return the working set's size, the share of the slope to leave, and whether to shrink."""
        size = int(np.count_nonzero(problem.free(c))) + min(_NEWCOMERS, max(128, len(c) // 8))
        # Early on a part is solved roughly, since the other rows have yet to move.
        share = _ROUGH if slope > _NEAR * self._margin else 0.0
        # The cache holds whole rows, so with one there is nothing to save by shrinking.
        if len(c) > max(_SHRINK_ABOVE, 2 * size) and not problem.K.capacity:
            return max(size * 3 // 2, len(c) // 4), share, True
        if size > self.block_rows + _NEWCOMERS // 2:  # The free rows must take turns.
            return self.block_rows, _ROUGH, False
        return min(size, self.block_rows), share, False

    def _shrunk(
        self, problem: Problem, rows: Rows, c: Vector, r: Vector, tol: float
    ) -> tuple[Vector, bool]:
        new = c[rows]
        part = problem.part(rows, problem.K.part(rows), r[rows], new.sum())
        return new, self._descend(part, new, r[rows], tol, whole=False)

    def _block(
        self, problem: Problem, rows: Rows, c: Vector, r: Vector, tol: float
    ) -> tuple[Vector, bool]:
        K, old = problem.K.block(rows), c[rows]
        part = problem.part(rows, K, r[rows] + K @ old, old.sum())
        self.budget.effort -= len(rows)
        try:
            if part.hard and not self.budget.steps:
                finish(part, old, 30)  # In few dimensions, a quick proof if there is no margin.
            return solve_block(part, old, tol, self._margin, self.budget)
        except Runaway:
            self._safe = safe_bound(part) * len(rows)
            raise

    def _tell(self, gain: Vector, loss: Vector, slope: float) -> None:
        """Report progress. At first the restless rows grow fewer, and later the slope falls."""
        middle = gain.max() - slope / 2
        restless = np.count_nonzero((gain > middle) | (loss < middle)) / len(gain)
        fallen = min(max(np.log10(self._margin / slope) / 3, 0.0), 1.0)
        self.report(self.budget.steps, slope, (1 - restless + fallen) / 2)


def working_set(problem: Problem, c: Vector, gain: Vector, loss: Vector, size: int) -> Rows:
    """Return about `size` rows: the free ones, and as many that would rise as would fall."""
    if size >= len(c):
        return np.arange(len(c))
    chosen = problem.free(c)
    b = gain[chosen].mean() if chosen.any() else (gain.max() + loss.min()) / 2
    crowded = np.count_nonzero(chosen) > size - 32
    if crowded:
        chosen[:] = False  # There is no room for them all, so they compete with the rest.
    each, candidates = (size - int(chosen.sum())) // 2, ~chosen
    for urge in gain - b, b - loss:
        rows = np.flatnonzero(candidates & (urge > -np.inf))
        rows = rows[np.argsort(-urge[rows])]
        # The worst rows are often neighbours, and moving one contents the rest. So where there is
        # a choice, skip further and further down the list.
        ranks = np.arange(min(each, len(rows)))
        spare = 0 if crowded else max(0, int((urge[rows] > 0).sum()) - each)
        chosen[rows[ranks + (spare * (ranks / each) ** 2).astype(int)]] = True
    return np.flatnonzero(chosen)
