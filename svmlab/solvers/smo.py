"""Sequential minimal optimisation, a chunk of rows at a time, as in lesson 13. Repeat:

1. Choose a chunk: the free rows, and some of the rows that most want to move.
2. Freeze the others, and take the pair steps of `steps.py` on the chunk's own Gram matrix.
3. Bring every residual up to date, which rechecks the rows that were left out.

The *slope* is the largest gain less the smallest loss (see `Problem.gains`), in the units of f.
Time is counted in *effort*, about a nanosecond a unit, so that no answer depends on the clock.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from svmlab.arrays import Rows, U, Vector
from svmlab.solvers.finish import finish, has_ties, safe_bound
from svmlab.solvers.problem import Problem, Runaway, Solution

_WHOLE = 2000  # rows; up to here, the first chunk is all of them
_ROUGH, _FINE = 0.1, 0.01  # shares of the slope to leave, while other rows have yet to move


@cache
def loop() -> Any:
    """Return the compiled `pair_steps`."""
    from svmlab.solvers.steps import pair_steps  # numba takes half a second to import.

    return pair_steps


def compiled() -> bool:
    """Whether SMO can start without a wait for the compiler."""
    return loop.cache_info().currsize > 0


@dataclass
class Run:
    """One run of SMO, which ends at a slope of `tol`, or when its steps or its effort are spent.

    It goes on to the exact optimum while no more than `exact_up_to` rows are free.
    `report` is told the steps, the slope and the share done.
    """

    tol: float
    exact_up_to: int
    chunk_rows: int
    max_steps: int
    effort: float
    report: Callable[[int, float, float], None]
    steps: int = 0

    def solve(self, problem: Problem, start: Vector | None = None) -> Solution:
        """Return the answer, or the best reached. Raises `Runaway` if a hard problem has none."""
        c = np.zeros(len(problem.t)) if start is None else problem.feasible(start)
        # If all the targets lie far from zero, their offset would cost digits.
        offset = max(problem.t.min(), 0.0) + min(problem.t.max(), 0.0)
        t, last_tries = problem.t - offset, 4
        while True:
            Kc, terms = problem.K.times(c)
            r, rounding = t - Kc, U * (2 * np.abs(t) + 4 * terms)
            gain, loss = problem.gains(c, r)
            slope, n_free = float(gain.max() - loss.min()), int(problem.free(c).sum())
            goal = 0.0 if n_free <= self.exact_up_to else self.tol
            if slope <= self.tol:  # The limit is on the steps to `tol`, and not on those beyond.
                self.max_steps = sys.maxsize
            done = slope <= goal or (gain - rounding).max() <= (loss + rounding).min()
            if not done and (gain - 100 * rounding).max() <= (loss + 100 * rounding).min():
                done = not (last_tries := last_tries - 1)  # This near, only a few tries can help.
            if done or self.steps >= self.max_steps or self.effort <= 0:
                return Solution(c, offset + problem.intercept(c, r), self.steps, bool(done))

            rows, waiting = chunk(problem, c, gain, loss, self.chunk_rows)
            self.report(self.steps, slope, 1 - waiting / len(c))
            # Most rows of a roomy chunk will not move, so a smaller one should do the fine work.
            roomy = len(rows) > 2 * n_free + 200
            early = roomy or (len(rows) < len(c) and slope > 30 * self.tol)
            share = _ROUGH if waiting else _FINE if early else U
            aim = max(share * slope, goal / 2, rounding[rows].min())
            part = problem.part(rows, problem.K, r[rows], c[rows].sum() - c.sum())
            self.effort -= 3e5 + 3 * len(c) * len(rows)
            try:
                c[rows] = self._optimise(part, rows, c[rows], gain[rows], loss[rows], aim, roomy)
            except Runaway as runaway:
                if problem.hard:
                    direction = np.bincount(rows, runaway.direction, len(c)).astype(float)
                    raise Runaway(direction) from None
                # C is too large for float64 on this data. As in `solve`, settle for a smaller C.
                limit = safe_bound(replace(problem, K=problem.K.block(rows)))
                problem, c[:] = problem.within(min(limit, problem.hi.max() / 2)), 0.0

    def _optimise(
        self,
        part: Problem,
        rows: Rows,
        start: Vector,
        gain: Vector,
        loss: Vector,
        aim: float,
        roomy: bool,
    ) -> Vector:
        """Return better coefficients for a chunk, whose `t` are its residuals at `start`."""
        c, n, taken = start.copy(), len(start), 0
        state = part.K.on_demand(rows, roomy), c, gain, loss, part.lo, part.hi, float(part.epsilon)
        slope, allowed = np.inf, 6 * n
        while taken < allowed and slope > aim and self.steps < self.max_steps:
            # Python can be interrupted only between two calls.
            some = int(min(max(taken, 6 * n), allowed - taken, self.max_steps - self.steps))
            some, slope = loop()(*state, aim, min(some, 10**8 // n))
            taken, self.steps = taken + some, self.steps + some
            self.effort -= some * (100 + 2 * n)
            # `finish` takes few steps from near the optimum, and many from afar, at `cost` each.
            n_free, allowed = int(np.count_nonzero(part.free(c))), 6 * n
            cost = 3e5 + n_free * (2 * n + 15 * n_free + n_free**2 / 40)
            if not part.hard:  # A hard problem may be hopeless, which only `finish` can prove.
                allowed += int((150 if slope > self.tol / 30 else 8) * cost / (100 + 2 * n))
        if slope <= aim and not has_ties(part, c):
            return part.feasible(c)
        # They crawl along a narrow valley, and never quite reach a zero that is a tie.
        K = part.K.block(rows)
        whole = replace(part, K=K, t=part.t + K @ start)
        allowed = int(30 + max(0, min((3e7 if part.hard else 3e5) * n, self.effort)) / cost)
        found = finish(whole, c, min(allowed, self.max_steps - self.steps))
        self.steps, self.effort = self.steps + found.steps, self.effort - found.steps * cost
        return found.c


def chunk(problem: Problem, c: Vector, gain: Vector, loss: Vector, most: int) -> tuple[Rows, int]:
    """Return up to `most` rows to work on, and how many others want to move but must wait."""
    cheap = problem.K.cheap and not problem.hard
    if len(c) <= min(most, _WHOLE if cheap and not c.any() else 256):
        return np.arange(len(c)), 0
    chosen = problem.free(c)
    b = gain[chosen].mean() if chosen.any() else (gain.max() + loss.min()) / 2
    crowded = np.count_nonzero(chosen) > most - 64
    chosen &= not crowded  # With no room for all the free rows, they compete with the rest.
    newcomers = max(1000 if cheap else 256, min(int((c != 0).sum()) // 2, len(c) // 12, 1500))
    each, waiting = int(most if crowded else min(newcomers, most - chosen.sum())) // 2, 0
    for urge in np.where(chosen, -np.inf, gain - b), np.where(chosen, -np.inf, b - loss):
        rows, keen = np.flatnonzero(urge > -np.inf), int((urge > 0).sum())
        rows = rows[np.argsort(-urge[rows])]
        ranks, spare = np.arange(min(each, len(rows), 2 * keen + 32)), max(0, keen - each)
        # The worst rows are often neighbours, and moving one contents the rest. So where there is
        # a choice, skip further and further down the list.
        chosen[rows[ranks + ((not crowded) * spare * (ranks / each) ** 2).astype(int)]] = True
        waiting += spare
    return np.flatnonzero(chosen), waiting
