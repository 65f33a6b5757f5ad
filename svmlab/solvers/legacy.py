"""Deprecated names of the first release. They still work, and nothing in svmlab uses them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from svmlab import gram, sums
from svmlab.arrays import Matrix, Points, Rows, Vector
from svmlab.kernels import Kernel
from svmlab.solvers.problem import Problem, Solution
from svmlab.solvers.smo import Run


@dataclass
class Budget:
    """What a run may still spend: the caller's steps, and time counted in pair steps."""

    max_steps: int
    effort: float
    steps: int = 0

    def allows(self, steps: int, cost: int = 1) -> int:
        return max(0, min(steps, self.max_steps - self.steps, math.ceil(self.effort / cost)))

    def spend(self, steps: int, cost: int = 1) -> None:
        self.steps, self.effort = self.steps + steps, self.effort - steps * cost


@dataclass(eq=False)
class Gram:
    """K for these points. `check` is shown every block, with its rows' `numbers`."""

    kernel: Kernel
    points: Points
    numbers: Rows
    check: Callable[[Matrix, Rows], Matrix]
    cache: float = 0.0

    def __post_init__(self) -> None:
        self.capacity = min(len(self.numbers), int(self.cache / (8 * len(self.numbers))))

    def part(self, rows: Rows) -> "Gram":
        return Gram(self.kernel, self.points[rows], self.numbers[rows], self.check)

    def block(self, rows: Rows) -> Matrix:
        return self.check(sums.gram(self.kernel, self.points[rows]), self.numbers[rows])

    def times(self, rows: Rows, c: Vector) -> Vector:
        return sums.combine(self.kernel, self.points, self.points[rows], c)


@dataclass
class SMO:
    """One run of the solver. `polish` says, from the number of free rows, whether to be exact."""

    tol: float
    block_rows: int
    budget: Budget
    polish: Callable[[int], bool]
    report: Callable[[int, float, float], None]

    def solve(self, problem: Problem) -> Solution:
        old, budget = problem.K, self.budget
        K = gram.Gram(old.kernel, old.points, np.arange(len(problem.t)), trusted=True)
        K.cheap = False
        K.block = lambda rows: np.ascontiguousarray(old.block(rows))  # type: ignore[method-assign, assignment]
        exact = max(filter(self.polish, range(len(problem.t) + 1)), default=-1)
        limits = self.block_rows, budget.max_steps, 1e4 * budget.effort
        tol = self.tol * min(1.0, float(np.ptp(problem.t)) / 2)
        run = Run(tol, exact, *limits, self.report, budget.steps)
        solution = run.solve(replace(problem, K=K))
        budget.spend(run.steps - budget.steps)
        return solution
