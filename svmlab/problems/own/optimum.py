"""Solve a task exactly, prove the answer, and find the other answers that are as good."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from svmlab.problems import exact
from svmlab.problems.exact import Exact, Rational
from svmlab.problems.own import lemke
from svmlab.problems.own.task import Limit, Task


@dataclass(frozen=True, eq=False)
class Optimum:
    """Optimal coefficients c (n,), and all that follows from them."""

    task: Task
    c: Exact

    @property
    def unknowns(self) -> Exact:
        """What the working solves for: α for a classifier, and c for a regression."""
        return exact.array(self.c * self.task.signs)

    @property
    def w(self) -> Exact:
        """The weights, of shape (d,). A kernel machine has none to write down."""
        return self.c @ self.task.X if self.task.is_linear else exact.zeros(0)

    @property
    def support(self) -> list[int]:
        """The rows of the support vectors."""
        return exact.rows_where(self.c != 0)

    @property
    def bound(self) -> list[int]:
        """The rows whose multiplier has reached C."""
        return [i for i in self.support if abs(self.c[i]) == self.task.C]

    @property
    def free(self) -> list[int]:
        """The rows of the other support vectors."""
        return [i for i in self.support if abs(self.c[i]) != self.task.C]

    @cached_property
    def f_without_b(self) -> Exact:
        """Each point's output without the bias, w·φ(xᵢ)."""
        return exact.array(self.task.K @ self.c)

    def _limits_of_b(self, i: int) -> tuple[Limit, Limit]:
        """Return the least and the greatest b at which point i meets its KKT conditions."""
        lowest, highest = self.task.limits(i)
        # The b that would put the point on each edge. For a classifier, both are its margin line.
        upper_edge = self.task.y[i] - self.f_without_b[i] - self.task.epsilon
        lower_edge = self.task.y[i] - self.f_without_b[i] + self.task.epsilon
        least: Limit = -math.inf
        greatest: Limit = math.inf
        if self.c[i] < highest:  # It could pull f up harder, so f must be high enough.
            least = upper_edge if self.c[i] >= 0 else lower_edge
        if self.c[i] > lowest:  # It could pull f down harder, so f must be low enough.
            greatest = lower_edge if self.c[i] <= 0 else upper_edge
        return least, greatest

    @property
    def lower_limits_of_b(self) -> list[Limit]:
        """The least b that each point allows."""
        return [self._limits_of_b(i)[0] for i in self.task.rows]

    @property
    def upper_limits_of_b(self) -> list[Limit]:
        """The greatest b that each point allows."""
        return [self._limits_of_b(i)[1] for i in self.task.rows]

    @cached_property
    def b_interval(self) -> tuple[Fraction, Fraction]:
        """The least and the greatest optimal b."""
        return Fraction(max(self.lower_limits_of_b)), Fraction(min(self.upper_limits_of_b))

    @property
    def b(self) -> Fraction:
        """The middle of that interval, which a fit takes too."""
        least, greatest = self.b_interval
        return (least + greatest) / 2

    @cached_property
    def f(self) -> Exact:
        """Each point's output."""
        return exact.array(self.f_without_b + self.b)

    @property
    def monomials(self) -> dict[tuple[int, ...], Rational]:
        """f multiplied out. The factor of x₁²x₂ has the key (0, 0, 1), and b has the key ()."""
        X = self.task.X
        kernel = self.task.kernel
        factors: dict[tuple[int, ...], Rational] = {}
        for degree in range(kernel.degree, 0, -1):
            for columns in combinations_with_replacement(range(X.shape[1]), degree):
                at_each_point = X[:, columns].prod(axis=1)
                factors[columns] = kernel.factor_of(columns) * (self.c @ at_each_point)
        factors[()] = self.b  # The kernel's own constant drops out, because Σc = 0.
        return factors

    @cached_property
    def excess(self) -> Exact:
        """How far each point is past its margin line, or outside the tube. It is 0 on an edge."""
        if self.task.is_regression:
            return exact.array(abs(self.task.y - self.f) - self.task.epsilon)
        return exact.array(1 - self.task.y * self.f)

    @property
    def slack(self) -> Exact:
        """Each point's ξ. For a regression, it is ξ + ξ*."""
        return exact.array([max(0, excess) for excess in self.excess])

    @property
    def squared_norm(self) -> Fraction:
        """‖w‖²."""
        return Fraction(self.c @ self.f_without_b)

    @property
    def primal(self) -> Fraction:
        """The primal objective."""
        if self.task.C is None:
            return self.squared_norm / 2
        return Fraction(self.squared_norm / 2 + self.task.C * self.slack.sum())

    @property
    def dual(self) -> Fraction:
        """The dual objective, Q."""
        gain = self.task.y @ self.c - self.task.epsilon * abs(self.c).sum()
        return Fraction(gain - self.squared_norm / 2)

    @cached_property
    def other_unknowns(self) -> Exact | None:
        """Other optimal `unknowns`, or None if these are the only ones.

        The free points' equations have one solution. So any other optimum moves a point that is on
        an edge without being free, and it is enough to push each of those each way.
        """
        n = len(self.c)
        beyond_every_c = abs(self.c).sum() + 1
        low, high = self._ranges(reach=beyond_every_c)
        for i in exact.rows_where(low < high):
            if i in self.free:
                continue
            for direction in 1, -1:
                q = exact.zeros(n)
                q[i] = direction
                c = self._minimise_over_optima(np.zeros((n, n), dtype=object), q, low, high)
                if c is not None and c[i] != self.c[i]:
                    return exact.array(c * self.task.signs)
        return None

    def nearest_unknowns(self, typed: list[Fraction], room: list[Fraction]) -> list[Fraction]:
        """Return optimal `unknowns` within `room` of those typed, or else the nearest ones."""
        if self.other_unknowns is None:
            return list(self.unknowns)
        c = exact.array(typed) * self.task.signs
        beyond_both = abs(self.c).sum() + abs(c).sum() + 1
        low, high = self._ranges(reach=beyond_both)
        # The squared distance from c is twice ½ xᵀPx + q·x, plus a constant.
        P = np.eye(len(c), dtype=object)
        near = self._minimise_over_optima(
            P, -c, np.maximum(low, c - room), np.minimum(high, c + room)
        )
        if near is None:
            near = self._minimise_over_optima(P, -c, low, high)
        return list(near * self.task.signs)

    def nearest_b(self, typed: list[Fraction], _room: list[Fraction]) -> list[Fraction]:
        """Return the optimal b that is nearest to the one typed."""
        least, greatest = self.b_interval
        return [min(max(typed[0], least), greatest)]

    def _ranges(self, reach: Rational) -> tuple[Exact, Exact]:
        """Return the least and greatest cᵢ that suit each point's output.

        The solver needs finite limits. So `reach`, which is beyond any c of interest, stands for ∞.
        """
        epsilon = self.task.epsilon
        low = exact.zeros(len(self.c))
        high = exact.zeros(len(self.c))
        for i, residual in enumerate(self.task.y - self.f):
            lowest, highest = self.task.limits(i)
            if residual >= epsilon:
                high[i] = min(highest, reach)
            if residual <= -epsilon:
                low[i] = max(lowest, -reach)
            if abs(residual) > epsilon:  # Off an edge, it has no choice.
                low[i] = high[i] = self.c[i]
        return low, high

    def _minimise_over_optima(self, P: Exact, q: Exact, low: Exact, high: Exact) -> Exact | None:
        """Minimise ½ cᵀPc + q·c over the c from `low` to `high` that give the same w and Σc = 0."""
        if any(low > high):
            return None
        # The unknown is x = c − low, for the rows that can move. An equality is two inequalities.
        movable = exact.rows_where(low < high)
        # Only points on an edge change their c, so w is the same if their outputs are.
        A = np.vstack([self.task.K[self.excess == 0], [1] * len(low)])
        right = A @ (self.c - low)
        G = np.vstack([A[:, movable], -A[:, movable], np.eye(len(movable), dtype=object)])
        h = np.concatenate([right, -right, (high - low)[movable]])
        x = lemke.minimise(P[np.ix_(movable, movable)], (q + P @ low)[movable], G, h)
        if x is None:
            return None
        c = low.copy()
        c[movable] += x
        return c


def find_optimum(task: Task) -> Optimum | None:
    """Return a proved optimum, or None if the task has no slack and cannot be met."""
    # With c = S @ multipliers, minimise −Q = ½ cᵀKc − y·c + ε Σ multipliers.
    S = multipliers_to_c(task)
    n_multipliers = S.shape[1]
    P = S.T @ task.K @ S
    q = task.epsilon - task.y @ S

    balance = S.sum(axis=0)  # This times the multipliers is Σc.
    G = np.vstack([balance, -balance])  # Σc ≤ 0 and −Σc ≤ 0
    h = exact.zeros(2)
    if task.C is not None:  # No multiplier is above C.
        G = np.vstack([G, np.eye(n_multipliers, dtype=object)])
        h = np.concatenate([h, [task.C] * n_multipliers])

    multipliers = lemke.minimise(P, q, G, h)
    if multipliers is None:
        return None
    optimum = Optimum(task, c=S @ multipliers)
    _verify(optimum)
    return optimum


def multipliers_to_c(task: Task) -> Exact:
    """Return the matrix that gives c: from α for a classifier, and from (α, α*) for a tube."""
    signs = np.diag(task.signs)
    return np.hstack([signs, -signs]) if task.is_regression else signs


def _verify(optimum: Optimum) -> None:
    """Prove the answer by weak duality: both sides are feasible, and their values are equal."""
    task = optimum.task
    exact.verify(optimum.c.sum() == 0)
    for i in task.rows:
        lowest, highest = task.limits(i)
        exact.verify(lowest <= optimum.c[i] <= highest)
    exact.verify(task.C is not None or not any(optimum.slack))
    exact.verify(optimum.primal == optimum.dual)
