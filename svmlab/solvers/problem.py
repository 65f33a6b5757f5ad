"""The one quadratic program behind both machines.

    minimise    ½ cᵀKc − tᵀc + ε Σ|cᵢ|
    subject to  Σcᵢ = 0  and  lo ≤ c ≤ hi

This is the dual with its sign changed, and f(x) = Σ cᵢK(xᵢ, x) + b.

    classification   c = yα       t = y   ε = 0   [lo, hi] is [0, C] or [−C, 0], by the label
    regression       c = α − α*   t = y   ε ≥ 0   [lo, hi] is [−C, C]

A coefficient is zero, *bound* (at ±C) or *free* (strictly between zero and a bound).
"""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmlab.arrays import Mask, Rows, U, Vector


@dataclass(frozen=True)
class Problem:
    """The data of the program above. An infinite bound makes the margin or tube hard.

    K is an array, or for SMO a `Gram` that computes its entries on demand. A part of a problem
    has Σc = `total`, to balance the coefficients that are held fixed outside it.
    """

    K: Any
    t: Vector
    lo: Vector
    hi: Vector
    epsilon: float = 0.0
    total: float = 0.0

    @property
    def hard(self) -> bool:
        """Whether C is infinite."""
        return bool(np.isinf(self.hi - self.lo).any())

    def within(self, limit: float) -> "Problem":
        """Return the same problem with no bound beyond ±limit."""
        return replace(self, lo=np.maximum(self.lo, -limit), hi=np.minimum(self.hi, limit))

    def part(self, rows: Rows, K: Any, t: Vector, total: float) -> "Problem":
        """Return the problem for these rows alone. `t` must allow for the other rows' pull."""
        return Problem(K, t, self.lo[rows], self.hi[rows], self.epsilon, total)

    def free(self, c: Vector) -> Mask:
        """Return which coefficients are neither zero nor bound."""
        return np.asarray((c != 0) & (self.lo < c) & (c < self.hi))

    def gains(self, c: Vector, r: Vector) -> tuple[Vector, Vector]:
        """Return what each cᵢ gains a unit by rising, and what it loses a unit by falling.

        r is the residual t − Kc. To keep Σc = 0, one must fall for another to rise, so c is
        optimal exactly when no gain exceeds any loss. Then b is any number between the two.
        """
        gain = loss = r
        if self.epsilon:
            gain = r - np.where(c < 0, -self.epsilon, self.epsilon)
            loss = r - np.where(c > 0, self.epsilon, -self.epsilon)
        return np.where(c < self.hi, gain, -np.inf), np.where(c > self.lo, loss, np.inf)

    def intercept(self, c: Vector, r: Vector) -> float:
        """Return b: pinned by the free coefficients, or else the middle of its interval."""
        if len(asked := np.sort((r - self.epsilon * np.sign(c))[self.free(c)])):
            return float(asked[len(asked) // 2])
        gain, loss = self.gains(c, r)
        return float(gain.max() + loss.min()) / 2

    def feasible(self, guess: Vector) -> Vector:
        """Return a point near the guess that meets the constraints."""
        c = guess.clip(self.lo, self.hi)
        excess, size = math.fsum(c[c != 0].tolist()) - self.total, np.abs(c)
        free, negligible = self.free(c), 4 * U * size.sum()
        # Shrink the side that is too heavy: free coefficients first, and the largest first.
        heavy = np.flatnonzero(c * np.sign(excess) > 0)
        for i in heavy[np.lexsort((-size[heavy], ~free[heavy]))]:
            if excess == 0 or (not free[i] and abs(excess) <= negligible):
                break
            cut = min(c[i], excess, key=abs)
            c[i] -= cut
            excess -= cut
        return c


def dual(K: Any, y: Vector, C: Vector, epsilon: float | None) -> Problem:
    """Return the problem for targets y, or if `epsilon` is None for labels y of ±1."""
    if epsilon is None:
        return Problem(K, t=y, lo=np.where(y < 0, -C, 0.0), hi=np.where(y > 0, C, 0.0))
    return Problem(K, t=y, lo=-C, hi=C, epsilon=epsilon)


@dataclass(frozen=True)
class Solution:
    """Coefficients, intercept, and the steps that led to them. `finished` is the solver's word."""

    c: Vector
    b: float
    steps: int
    finished: bool


class Runaway(Exception):
    """The objective keeps falling along `direction`, until float64 can no longer follow."""

    def __init__(self, direction: Vector) -> None:
        super().__init__("The dual is unbounded to working precision.")
        self.direction = direction
