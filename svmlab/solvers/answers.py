"""Solutions as the certificate takes them: multiplied out, and stacked one a row."""

from dataclasses import dataclass

import numpy as np

from svmlab._support.arrays import Mask, Matrix, Rows, Vector
from svmlab.solvers.problem import Solution


@dataclass(frozen=True, kw_only=True)
class Answers:
    """The matrices have shape (machines, N), and the rest (machines,). See `Solution`."""

    c: Matrix
    Kc: Matrix
    term_sizes: Matrix  # Σⱼ |cⱼKᵢⱼ|, which sets the rounding in Kc
    b: Vector
    steps: Rows
    finished: Mask

    @classmethod
    def of(cls, solution: Solution, Kc: Vector, term_sizes: Vector) -> "Answers":
        """Return a stack of one."""
        return cls(
            c=np.array([solution.c]),
            Kc=np.array([Kc]),
            term_sizes=np.array([term_sizes]),
            b=np.array([solution.b]),
            steps=np.array([solution.steps]),
            finished=np.array([solution.finished]),
        )
