"""More than two classes: LIBSVM's way to count the pairs' votes and lay out their coefficients.

The pairs come in the order (0, 1), (0, 2), …, (1, 2), … A *duel* is a pair's decision value,
positive for its first class.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from svmlab.arrays import Labels, Matrix, Rows
from svmlab.models.record import Record


def _tally(for_first: Matrix, for_second: Matrix, n_classes: int) -> Matrix:
    first, second = np.triu_indices(n_classes, k=1)
    return for_first @ np.eye(n_classes)[first] + for_second @ np.eye(n_classes)[second]


def votes(duels: Matrix, n_classes: int) -> Matrix:
    """Return how many duels each class wins."""
    won = (duels > 0).astype(np.float64)
    return _tally(won, 1 - won, n_classes)


def scores(duels: Matrix, n_classes: int) -> Matrix:
    """Return the votes, plus a confidence within ±⅓ that can break a tie but not change a lead."""
    confidence = _tally(duels, -duels, n_classes)
    return np.asarray(votes(duels, n_classes) + confidence / (3 * (np.abs(confidence) + 1)))


def gather(records: list[Record], codes: Rows) -> tuple[Rows, Matrix]:
    """Return all support rows, class by class, and `dual_coef_`: a row for each opponent."""
    n_classes = codes.max() + 1
    table = np.zeros((n_classes - 1, len(codes)))
    for kept, (i, j) in zip(records, combinations(range(n_classes), 2), strict=True):
        table[np.where(kept.y < 0, j - 1, i), kept.rows] -= kept.c
    support = np.flatnonzero(table.any(axis=0))
    support = support[np.argsort(codes[support], kind="stable")]
    return support, table[:, support]


def by_class(n_support: Labels) -> Iterator[tuple[Rows, Rows]]:
    """Yield, for each class, its columns of `dual_coef_` and the pair that each row belongs to."""
    first, second = np.triu_indices(len(n_support), k=1)
    for code, end in enumerate(np.cumsum(n_support)):
        pairs = np.flatnonzero((first == code) | (second == code))
        yield np.arange(end - n_support[code], end), pairs
