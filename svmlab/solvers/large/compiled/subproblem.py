"""One problem, in the form that the compiled loop works on."""

from typing import NamedTuple

import numpy as np

from svmlab._support.arrays import Vector
from svmlab.solvers.large.compiled.options import compiled
from svmlab.solvers.large.compiled.rows import LazyRows, lazy_rows
from svmlab.solvers.large.factors import Factors
from svmlab.solvers.large.subproblems import Subproblems


class Subproblem(NamedTuple):
    """One row of `Subproblems`. The vectors have an entry for each of K's rows."""

    K: LazyRows
    c: Vector
    gain: Vector
    loss: Vector
    lo: Vector
    hi: Vector
    epsilon: float


@compiled
def subproblem_at(K: Factors, problems: Subproblems, m: int) -> Subproblem:
    """Return problem number m. It shares its arrays with `problems`."""
    n = problems.sizes[m]
    return Subproblem(
        K=lazy_rows(K, problems.rows[m, :n]),
        c=problems.c[m, :n],
        gain=problems.gain[m, :n],
        loss=problems.loss[m, :n],
        lo=problems.lo[m, :n],
        hi=problems.hi[m, :n],
        epsilon=problems.epsilon,
    )


@compiled
def is_hard(problem: Subproblem) -> bool:
    """Whether C is infinite, which it is for all of the rows or for none."""
    return bool(np.isinf(problem.hi[0]) or np.isinf(problem.lo[0]))
