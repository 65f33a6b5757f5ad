"""A solver of small convex quadratic programs that never rounds: Lemke's method.

To minimise ½ xᵀPx + q·x, subject to Gx ≤ h and x ≥ 0, give the rows of G the multipliers λ.
With z = (x, λ), the KKT conditions say that z and

    s = Mz + r,    where  M = [[P, Gᵀ], [−G, 0]]  and  r = (q, h),

have no negative entry, and that one of each pair (sᵢ, zᵢ) is zero. The method starts at z = 0,
and adds a *crutch* to every sᵢ, large enough to leave none negative. It then raises one variable
at a time, until another falls to zero. That one's partner is raised next. When the crutch itself
falls to zero, the conditions hold.
"""

from fractions import Fraction

import numpy as np

from svmlab.problems import exact
from svmlab.problems.exact import Exact


def minimise(P: Exact, q: Exact, G: Exact, h: Exact) -> Exact | None:
    """Return a minimum x (n,), or None if there is none. P is (n, n), and G is (m, n).

    The variables that lie strictly inside their limits have independent columns, so their
    equations have only one solution.

    >>> P, q = exact.array([[1, 0], [0, 1]]), exact.array([0, 0])
    >>> minimise(P, q, G=exact.array([[-1, -2]]), h=exact.array([-1])).tolist()
    [Fraction(1, 5), Fraction(2, 5)]
    """
    M = np.block([[P, G.T], [-G, np.zeros((len(h), len(h)), dtype=object)]])
    z = _complementary(M, r=np.concatenate([q, h]))
    return None if z is None else z[: len(q)]


def _complementary(M: Exact, r: Exact) -> Exact | None:
    """Return the z (n,) that meets the conditions above, for M (n, n), or None if none does."""
    n = len(r)
    if all(r >= 0):
        return exact.zeros(n)

    # Each row is an equation. Its columns are the right side, s, z and the crutch.
    rows = np.column_stack([r, np.eye(n, dtype=object), -M, [-1] * n])
    rows *= Fraction(1)  # Dividing plain integers would give floats.
    first_z = 1 + n
    crutch = 1 + 2 * n
    solved_for = list(range(1, first_z))  # the one variable of each row that need not be zero

    rising = crutch
    # Start at the most negative r. Later columns break a tie.
    row = min(range(n), key=lambda i: list(rows[i, :first_z]))
    while True:
        exact.pivot(rows, row, rising)
        fallen = solved_for[row]
        solved_for[row] = rising
        if fallen == crutch:
            break
        is_an_s = fallen < first_z
        rising = fallen + n if is_an_s else fallen - n  # its partner
        falling = exact.rows_where(rows[:, rising] > 0)
        if not falling:
            return None
        row = _first_to_reach_zero(rows, falling, rising)

    value_of_column = exact.zeros(rows.shape[1])
    value_of_column[solved_for] = rows[:, 0]
    return value_of_column[first_z:crutch]


def _first_to_reach_zero(rows: Exact, falling: list[int], rising: int) -> int:
    """Return the row whose variable stops the rise. Breaking ties in order prevents a cycle."""
    column = 0
    while len(falling) > 1:
        ratios = {i: rows[i, column] / rows[i, rising] for i in falling}
        least = min(ratios.values())
        falling = [i for i in falling if ratios[i] == least]
        column += 1
    return falling[0]
