"""Put the free points on their margin with the step of newton.py, and say what that costs."""

from typing import NamedTuple

import numpy as np

from svmlab._support.arrays import Rows, U, Vector
from svmlab.solvers.large import effort
from svmlab.solvers.large.compiled.newton import after_newton_step
from svmlab.solvers.large.compiled.options import compiled
from svmlab.solvers.large.compiled.rows import LazyRows, lazy_rows, multiply
from svmlab.solvers.large.factors import Factors
from svmlab.solvers.large.parts import Parts

_ROUNDING = 8 * U  # of the terms' sizes

_effort_of_levelling = compiled(effort.of_levelling)
_effort_of_pair_step = compiled(effort.of_pair_step)


class Part(NamedTuple):
    """One of `Parts`. The vectors have an entry for each of K's rows."""

    K: LazyRows
    c: Vector
    gain: Vector
    loss: Vector
    lo: Vector
    hi: Vector
    epsilon: float


@compiled
def part_of(K: Factors, parts: Parts, m: int) -> Part:
    """Return problem m. It shares its arrays with `parts`."""
    n = parts.sizes[m]
    return Part(
        K=lazy_rows(K, parts.rows[m, :n]),
        c=parts.c[m, :n],
        gain=parts.gain[m, :n],
        loss=parts.loss[m, :n],
        lo=parts.lo[m, :n],
        hi=parts.hi[m, :n],
        epsilon=parts.epsilon,
    )


@compiled
def is_hard(part: Part) -> bool:
    """Whether C is infinite, which it is for all of the rows or for none."""
    return bool(part.hi[0] - part.lo[0] == np.inf)


@compiled
def free_rows(part: Part) -> Rows:
    """Return the free rows. The last is the nearest to the origin, which makes the best anchor."""
    c = part.c
    diagonal = part.K.diagonal
    free = np.empty(len(c), dtype=np.intp)
    n = 0
    for k in range(len(c)):
        if c[k] != 0 and part.lo[k] < c[k] < part.hi[k]:
            free[n] = k
            if n > 0 and diagonal[k] > diagonal[free[n - 1]]:
                free[n] = free[n - 1]
                free[n - 1] = k
            n += 1
    return free[:n]


@compiled
def price_of_levelling(n_rows: int, n_free: int) -> int:
    """Return how many pair steps take as long as `level`."""
    return int(_effort_of_levelling(n_rows, n_free) / _effort_of_pair_step(n_rows))


@compiled
def level(part: Part, free: Rows) -> float:
    """Move the free coefficients together, if that pays.

    Returns the rounding in their f that such a move makes. A smaller slope is not worth following.
    """
    c = part.c
    values = after_newton_step(part.K, free, c, part.gain, part.lo, part.hi)
    moves = np.zeros(len(c))
    for a in range(len(free)):
        moves[free[a]] = values[a] - c[free[a]]
    change_of_f = np.zeros(len(c))
    term_sizes = np.zeros(len(c))
    multiply(part.K, moves, change_of_f, term_sizes)

    # On a parabola, the fall is the move times the slope halfway along it.
    anchor = free[-1]
    b = part.gain[anchor] - change_of_f[anchor] / 2
    fall = 0.0
    rounding = 0.0
    for i in free:
        fall += moves[i] * (part.gain[i] - change_of_f[i] / 2 - b)
        rounding = max(rounding, _ROUNDING * term_sizes[i])
    if fall > 0:
        for k in range(len(c)):
            part.gain[k] -= change_of_f[k]
            part.loss[k] -= change_of_f[k]
        for a in range(len(free)):
            _put(part, free[a], values[a])
    return rounding


@compiled
def _put(part: Part, i: int, value: float) -> None:
    """Set a free coefficient. It cannot go on past a bound, and past zero it must pay ε."""
    if value == part.hi[i]:
        part.gain[i] = -np.inf
    elif value == 0 and part.c[i] < 0:
        part.gain[i] -= 2 * part.epsilon
    if value == part.lo[i]:
        part.loss[i] = np.inf
    elif value == 0 and part.c[i] > 0:
        part.loss[i] += 2 * part.epsilon
    part.c[i] = value
