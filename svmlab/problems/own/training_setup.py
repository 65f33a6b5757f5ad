"""The data and the model's arguments, in fractions: all that defines the optimum.

A classifier and a regression have the same dual when it is written in the coefficients c. These
are αy for a classifier, and α − α* for a regression:

    maximise  y·c − ε Σ|c| − ½ cᵀKc    subject to  Σc = 0,  and each cᵢ within its limits.

For a classifier ε is 0, and the limits keep each αᵢ from 0 to C.
"""

import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from svmlab.problems import exact
from svmlab.problems.exact import Exact, Rational

Limit: TypeAlias = Rational | float  # The only floats are ±∞.


@dataclass(frozen=True)
class PolynomialKernel:
    """The kernel (constant + γ x·v)ᵖ of degree p. The defaults make the linear kernel."""

    degree: int = 1
    gamma: Rational = 1
    constant: Rational = 0

    def __call__(self, A: Exact, B: Exact) -> Exact:
        """Return the kernel's values (n, m) between the rows of A (n, d) and of B (m, d)."""
        return exact.array((self.constant + self.gamma * (A @ B.T)) ** self.degree)

    def factor_of(self, columns: tuple[int, ...]) -> Rational:
        """Return the number in front of one term, when the kernel is multiplied out.

        The term is the product of xₖvₖ for each k in `columns`. In (1 + x·v)², the term
        2(x₁v₁)(x₂v₂) has the columns (0, 1) and the factor 2, and (x₁v₁)² has (0, 0) and 1.
        """
        power_of_constant = self.degree - len(columns)
        powers = [power_of_constant, *Counter(columns).values()]
        ways = math.factorial(self.degree)  # This is the multinomial theorem.
        for power in powers:
            ways //= math.factorial(power)
        return Fraction(ways * self.constant**power_of_constant * self.gamma ** len(columns))


@dataclass(frozen=True, eq=False)
class Setup:
    """Points X (n, d), with labels ±1 or targets y (n,). If C is None, no slack is allowed."""

    X: Exact
    y: Exact
    kernel: PolynomialKernel
    C: Fraction | None
    is_regression: bool
    epsilon: Fraction = Fraction(0)

    @cached_property
    def K(self) -> Exact:
        """The Gram matrix, of shape (n, n)."""
        return self.kernel(self.X, self.X)

    @property
    def rows(self) -> range:
        """The row number of each point, from 0."""
        return range(len(self.y))

    @property
    def is_linear(self) -> bool:
        """Whether the features are the inputs themselves."""
        return self.kernel == PolynomialKernel()

    @property
    def lesson(self) -> int:
        """The lesson after which a student can solve the problem."""
        if self.is_regression:
            return 11
        if not self.is_linear:
            return 8
        return 4 if self.C is None else 6

    @property
    def signs(self) -> Exact:
        """The signs (n,) that turn the dual's unknowns into c.

        A classifier's unknowns are α, so its signs are the labels. A regression's are c itself.
        """
        if self.is_regression:
            return exact.array([1] * len(self.y))
        return self.y

    @property
    def C_and_epsilon(self) -> dict[str, Fraction]:
        """C and ε by name, each only if the problem has it."""
        numbers = {} if self.C is None else {"C": self.C}
        if self.is_regression:
            numbers["epsilon"] = self.epsilon
        return numbers

    def limits_of_c(self, i: int) -> tuple[Limit, Limit]:
        """Return the least and the greatest value that the dual allows cᵢ."""
        most = math.inf if self.C is None else self.C
        if self.is_regression:
            return -most, most
        if self.y[i] > 0:
            return 0, most
        return -most, 0
