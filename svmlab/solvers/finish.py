"""The exact finish: from a good guess to the optimum, with zeros that are exactly zero.

Once we know which coefficients are free, the optimum solves a linear system. So repeat:

1. *Level.* Take the Newton step that puts every free point exactly on its margin. If a
   coefficient meets zero or its bound on the way, stop there, fix it, and level again.
2. *Release.* Move the coefficient that violates optimality most, with the free ones following so
   that they stay on the margin, for as long as that pays. If none violates it, c is optimal.

c stays feasible and the objective falls at every step, so no state can come round again.
"""

import numpy as np

from svmlab.arrays import Mask, Rows, U, Vector
from svmlab.gram import largest
from svmlab.solvers.basis import Basis
from svmlab.solvers.problem import Problem, Runaway, Solution

_REFRESH_EVERY = 50  # steps, so that rounding in the running value of Kc cannot pile up
_SNAP = 1e-9  # of the largest coefficient
_HUGE = 1e3  # terms of f, as a multiple of the targets' range
_HOPELESS = 1e-3  # rounding in f, as a share of the targets' range


def finish(problem: Problem, guess: Vector, max_steps: int) -> Solution:
    """Return the optimum, or the best point reached in `max_steps`. May raise `Runaway`."""
    walk = _Walk(problem, guess)
    finished = walk.descend(max_steps)
    if finished:
        walk.trim()
        # A tie leaves a coefficient at 1e-17 where it should be 0. Snapping too much is safe:
        # the second descent releases whatever was really needed.
        walk.restart(_snapped(problem, walk.c))
        finished = walk.descend(max_steps)
    b = problem.intercept(walk.c, problem.t - problem.K @ walk.c)
    return Solution(walk.c, b, walk.steps, finished)


def safe_bound(problem: Problem) -> float:
    """Return a bound on c under which no descent can run away."""
    return _HOPELESS / 2 * float(np.ptp(problem.t)) / (U * len(problem.t) * largest(problem.K))


def _snapped(problem: Problem, c: Vector) -> Vector:
    """Return c with every coefficient that is very near zero or its bound put on it."""
    bound = np.where(c > 0, problem.hi, problem.lo)
    nearest = np.where(np.abs(c) < np.abs(bound - c), 0.0, bound)
    return np.where(np.abs(c - nearest) <= _SNAP * np.abs(c).max(-1, keepdims=True), nearest, c)


def has_ties(problem: Problem, c: Vector) -> Mask:
    """Whether a coefficient is all but zero or bound. Of a stack of problems, whether for each."""
    return np.asarray((_snapped(problem, c) != c).any(-1))


class _Walk:
    """The state of the descent: c, the basis, and running values of Kc and of |K||c|."""

    def __init__(self, problem: Problem, guess: Vector) -> None:
        self.problem = problem
        self.steps = 0
        self.work = 0.0
        self.restart(guess)

    def restart(self, guess: Vector) -> None:
        self.c = self.problem.feasible(guess)
        self.basis = Basis(self.problem.K, np.flatnonzero(self.problem.free(self.c)))
        self.refresh()

    def refresh(self) -> None:
        support = np.flatnonzero(self.c)
        block = self.problem.K[support]
        self.Kc = self.c[support] @ block
        self.size = np.abs(self.c[support]) @ np.abs(block, out=block)
        self.levelled = False
        self.tied = np.zeros(len(self.c), dtype=bool)

    def descend(self, max_steps: int) -> bool:
        """Step until c is optimal, and return whether it became so."""
        # A cap on arithmetic as well as on steps, since a step on a large basis is slow.
        max_work = 5e11 + 100 * len(self.c) ** 3
        while self.steps < max_steps and self.work < max_work:
            if not self.levelled and len(self.basis.rows) > 1:
                self.level()
            elif not self.release():
                return True
            self.steps += 1
            self.work += len(self.basis.rows) * (len(self.basis.rows) ** 2 + 400 * len(self.c))
            if self.steps % _REFRESH_EVERY == 0:
                self.refresh()
        return False

    def gains(self) -> tuple[Vector, Vector, Vector]:
        """Return each row's gain and loss, and the rounding in them."""
        problem, rows = self.problem, self.basis.rows
        # Subtracting the target of a row at the margin keeps the digits of a Kc far smaller than t.
        near = rows[0] if len(rows) else problem.gains(self.c, problem.t - self.Kc)[0].argmax()
        t = problem.t - problem.t[near]
        gain, loss = problem.gains(self.c, t - self.Kc)
        return gain, loss, 2 * U * (self.size + np.abs(t) + problem.epsilon)

    def level(self) -> None:
        rows = self.basis.rows
        d = self.basis.level(self.gains()[0][rows])
        self.levelled = not self.move(rows, d, length=1.0).size

    def release(self) -> bool:
        """Move the worst violator, and return whether there was one."""
        gain, loss, noise = self.gains()
        basis, K = self.basis.rows, self.problem.K
        # With nothing free to follow the violator, the row that gains most is its partner.
        partners = basis if len(basis) else np.array([gain.argmax()])
        b = gain[partners[0]]
        violation = np.maximum(gain - b, b - loss) - noise - noise[partners[0]]
        violation[partners] = violation[self.tied] = 0.0
        j = int(violation.argmax())
        if violation[j] <= 0:
            return False

        rows, d = self.edge(partners, j)
        d *= 1.0 if gain[j] > b else -1.0
        slope = d @ (np.where(d > 0, gain[rows], np.where(d < 0, loss[rows], b)) - b)
        if slope <= np.abs(d) @ noise[rows] / 4:
            self.tied[j] = True
            return True
        block = K[np.ix_(rows, rows)]
        curvature = d @ block @ d
        flat = curvature <= U * (np.abs(d) @ np.abs(block) @ np.abs(d))
        stopped = self.move(rows, d, length=np.inf if flat else slope / curvature)
        self.levelled = not stopped.size or j in stopped
        return True

    def edge(self, partners: Rows, j: int) -> tuple[Rows, Vector]:
        """Return the direction that raises cⱼ by 1 and keeps the partners on the margin."""
        K, d = self.problem.K, np.zeros(len(partners) + 1)
        if len(partners) > 1:
            d[:-1] = self.basis.level(K[partners[0], partners] - K[j, partners])
        d[[0, -1]] += -1.0, 1.0
        return np.append(partners, j), d

    def trim(self) -> None:
        """Among equally good answers, leave huge coefficients that cancel for ones that do not."""
        for j in np.setdiff1d(np.flatnonzero(self.problem.free(self.c)), self.basis.rows).tolist():
            basis = self.basis.rows
            if self.size.max() > _HUGE * np.ptp(self.problem.t) and len(basis) and j not in basis:
                rows, d = self.edge(basis, j)
                self.move(rows, -np.sign(self.c[j]) * d, length=abs(self.c[j]))

    def move(self, rows: Rows, d: Vector, length: float) -> Rows:
        """Add length·d to c[rows], or less if one meets zero or a bound; return those that do."""
        problem, old = self.problem, self.c[rows]
        limit = np.where(
            old * np.sign(d) < 0, 0.0, np.where(d > 0, problem.hi[rows], problem.lo[rows])
        )
        room = np.divide(limit - old, d, out=np.full(len(d), np.inf), where=d != 0)
        length = min(length, room.min())
        stopped = room <= length * (1 + 8 * U)
        new = np.where(stopped, limit, old + length * d)

        block = problem.K[rows]
        size = self.size + (np.abs(new) - np.abs(old)) @ np.abs(block)
        if np.isinf(length) or not U * size[rows].min() <= _HOPELESS * np.ptp(problem.t):
            # If only rounding in d set a limit, d itself is the proof. Otherwise all of c is.
            ray = (np.isinf(limit) | (np.abs(d) < _SNAP * np.abs(d).max())).all()
            direction = np.zeros(len(self.c)) if ray else self.c.copy()
            direction[rows] = d if ray else new
            raise Runaway(direction)
        self.c[rows], self.size = new, size
        self.Kc += (new - old) @ block
        free = rows[problem.free(self.c)[rows]]
        if not np.array_equal(free, self.basis.rows):
            self.basis = Basis(problem.K, free)
        return np.asarray(rows[stopped])
