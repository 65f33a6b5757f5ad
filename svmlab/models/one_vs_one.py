"""More than two classes: LIBSVM's way to count the pairs' votes and lay out their coefficients.

The pairs come in the order (0, 1), (0, 2), …, (1, 2), … A *duel* is a pair's decision value,
positive for its first class.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from svmlab.arrays import Labels, Matrix, Rows
from svmlab.models.machine import Machine


def tally(duels: Matrix, n_classes: int, break_ties: bool) -> Matrix:
    """Return how many duels each class wins.

    To break ties, add a confidence within ±⅓, which cannot change a lead.
    """
    votes, confidence = np.zeros((2, len(duels), n_classes))
    for code, pairs in enumerate(_pairs_of(n_classes)):
        own = duels[:, pairs]  # In the first `code` of them, this class comes second.
        votes[:, code] = (own[:, :code] <= 0).sum(axis=1) + (own[:, code:] > 0).sum(axis=1)
        confidence[:, code] = own[:, code:].sum(axis=1) - own[:, :code].sum(axis=1)
    return np.asarray(votes + break_ties * confidence / (3 * (np.abs(confidence) + 1)))


def gather(machines: list[Machine], codes: Rows) -> tuple[Rows, Matrix]:
    """Return all support rows, class by class, and `dual_coef_`: a row for each opponent."""
    n_classes = codes.max() + 1
    table = np.zeros((n_classes - 1, len(codes)))
    for machine, (i, j) in zip(machines, combinations(range(n_classes), 2), strict=True):
        table[np.where(machine.y < 0, j - 1, i), machine.rows] -= machine.c
    support = np.flatnonzero(table.any(axis=0))
    support = support[np.argsort(codes[support], kind="stable")]
    return support, table[:, support]


def by_class(n_support: Labels) -> Iterator[tuple[Rows, Rows]]:
    """Yield, for each class, its columns of `dual_coef_` and the pair that each row belongs to."""
    columns = np.split(np.arange(n_support.sum()), np.cumsum(n_support)[:-1])
    return zip(columns, _pairs_of(len(n_support)), strict=True)


def _pairs_of(n_classes: int) -> Rows:
    """Return a row for each class: the numbers of its pairs."""
    table = np.zeros((n_classes, n_classes), dtype=np.intp)
    table[np.triu_indices(n_classes, k=1)] = np.arange(n_classes * (n_classes - 1) // 2)
    return np.asarray(table + table.T)[~np.eye(n_classes, dtype=bool)].reshape(n_classes, -1)
