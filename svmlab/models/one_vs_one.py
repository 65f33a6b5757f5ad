"""More than two classes: LIBSVM's way to count the pairs' votes and lay out their coefficients.

The pairs come in the order (0, 1), (0, 2), …, (1, 2), … A *duel* is a pair's decision value,
positive for its first class.
"""

from itertools import combinations

import numpy as np

from svmlab.arrays import Matrix, Rows, Vector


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


def gather(coefficients: list[Vector], codes: Rows) -> tuple[Rows, Matrix]:
    """Return all support rows, class by class, and `dual_coef_`: a row for each opponent."""
    n_classes = codes.max() + 1
    table = np.zeros((n_classes - 1, len(codes)))
    for c, (i, j) in zip(coefficients, combinations(range(n_classes), 2), strict=True):
        table[j - 1, codes == i] -= c[codes == i]
        table[i, codes == j] -= c[codes == j]
    support = np.flatnonzero(table.any(axis=0))
    support = support[np.argsort(codes[support], kind="stable")]
    return support, table[:, support]
