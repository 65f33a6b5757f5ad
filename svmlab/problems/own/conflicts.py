"""Prove, in fractions, that no hard margin or hard tube exists."""

import numpy as np

from svmlab.errors import NotSeparableError
from svmlab.problems import exact
from svmlab.problems.exact import Exact
from svmlab.problems.own import lemke
from svmlab.problems.own.optimum import multipliers_to_c
from svmlab.problems.own.task import Task
from svmlab.problems.writing import joined


def explain(task: Task) -> NotSeparableError:
    """Return the error for a task that has no slack, and no solution."""
    c = _worst_conflict(task)
    rows = exact.rows_where(c != 0)
    if task.is_regression:
        return NotSeparableError(_no_tube(task, c), rows)
    return NotSeparableError(_no_margin(task, c), rows)


def _worst_conflict(task: Task) -> Exact:
    """Return the c with Σc = 0, Σcφ = 0 and Σ|c| = 2 that has the largest y·c.

    Its positive entries and its negative ones weight two averages, which are the same point.
    """
    # This is a linear program in shares that are not negative, with c = S @ shares.
    S = multipliers_to_c(task)
    n_shares = S.shape[1]
    P = np.zeros((n_shares, n_shares), dtype=object)
    q = -task.y @ S

    A = np.vstack([task.K @ S, S.sum(axis=0)])  # Kc = 0, which means Σcφ = 0, and Σc = 0
    G = np.vstack([A, -A, [1] * n_shares])  # An equality is two inequalities. Last, Σ shares ≤ 2.
    h = np.append(exact.zeros(2 * len(A)), 2)

    shares = lemke.minimise(P, q, G, h)  # There is a minimum, since zero shares are feasible.
    c = exact.array(S @ shares)
    exact.verify(task.y @ c > 2 * task.epsilon)
    return c


def _no_margin(task: Task, c: Exact) -> str:
    positive = np.maximum(c, 0)
    negative = np.maximum(-c, 0)
    shares = f"{_mixture(positive)} in class +1, and also {_mixture(negative)} in class −1"
    if task.is_linear:
        point = ", ".join(map(str, positive @ task.X))
        conflict = f"the point x = ({point}) lies in both classes' convex hulls"
    else:
        conflict = "one point of the feature space lies in both classes' convex hulls"
    advice = "Allow slack with a finite C, such as C=1."
    return f"No hard margin exists, because {conflict}. It is {shares}. {advice}"


def _no_tube(task: Task, c: Exact) -> str:
    higher = np.maximum(c, 0)
    lower = np.maximum(-c, 0)
    return (
        f"No hard tube with ε = {task.epsilon} holds these points. Every f gives the same output "
        f"to {_mixture(higher)} as to {_mixture(lower)}, but their targets are {higher @ task.y} "
        f"and {lower @ task.y}. Raise epsilon to {task.y @ c / 2}, or allow slack with a finite C."
    )


def _mixture(shares: Exact) -> str:
    """Return "row 2", or "a mix of 1/3 of row 0 and 2/3 of row 1"."""
    rows = exact.rows_where(shares > 0)
    if len(rows) == 1:
        return f"row {rows[0]}"
    return "a mix of " + joined([f"{shares[i]} of row {i}" for i in rows])
