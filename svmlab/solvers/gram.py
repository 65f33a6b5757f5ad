"""A Gram matrix that is too large to hold, and so is computed as it is needed."""

from collections.abc import Callable

import numpy as np

from svmlab import sums
from svmlab.arrays import Matrix, Points, Rows, Vector
from svmlab.kernels import Kernel


class Gram:
    """K for these points. Rows are kept in `cache` bytes, and the longest unused make room.

    `check` is shown every block with its rows' `numbers`, and may raise or return a better one.
    """

    def __init__(
        self,
        kernel: Kernel,
        points: Points,
        numbers: Rows,
        check: Callable[[Matrix, Rows], Matrix],
        cache: float = 0.0,
    ) -> None:
        self.kernel, self.points, self.numbers, self.check = kernel, points, numbers, check
        n = len(numbers)
        self.capacity = min(n, int(cache / (8 * n)))
        self._kept = np.empty((self.capacity, n))
        self._owner = np.full(self.capacity, -1)  # the row in each slot
        self._last_used = np.zeros(self.capacity)
        self._slot = np.full(n + 1, -1)  # each row's slot; the spare entry is for "no row"

    def part(self, rows: Rows) -> "Gram":
        """Return the Gram matrix of some of the points, with no cache."""
        return Gram(self.kernel, self.points[rows], self.numbers[rows], self.check)

    def block(self, rows: Rows) -> Matrix:
        """Return K[rows, rows] as an ordinary array."""
        return self.check(self._block(rows), self.numbers[rows])

    def _block(self, rows: Rows) -> Matrix:
        slots = self._slot[rows]
        known, new = np.flatnonzero(slots >= 0), np.flatnonzero(slots < 0)
        P = self.points[rows[new]]
        if not len(known):
            return sums.gram(self.kernel, P, P)
        K = np.empty((len(rows), len(rows)))
        for i, slot in zip(known.tolist(), slots[known].tolist(), strict=True):
            self._kept[slot].take(rows, out=K[i], mode="clip")
        K[np.ix_(new, known)] = K[np.ix_(known, new)].T
        K[np.ix_(new, new)] = sums.gram(self.kernel, P, P)
        return K

    def times(self, rows: Rows, c: Vector) -> Vector:
        """Return K[:, rows] @ c."""
        self._keep(rows)
        slots = self._slot[rows]
        known = slots >= 0
        result = sums.combine(self.kernel, self.points, self.points[rows[~known]], c[~known])
        if known.any():
            weights = np.bincount(slots[known], c[known])
            result += weights @ self._kept[: len(weights)]
        return result

    def _keep(self, rows: Rows) -> None:
        """Compute and store as many of these rows as there is room for."""
        if not self.capacity:
            return
        slots, now = self._slot[rows], self._last_used.max() + 1
        self._last_used[slots[slots >= 0]] = now
        room = min(np.count_nonzero(slots < 0), np.count_nonzero(self._last_used < now))
        new, places = rows[slots < 0][:room], np.argsort(self._last_used, kind="stable")[:room]
        self._slot[self._owner[places]] = -1
        self._slot[new], self._owner[places], self._last_used[places] = places, new, now
        P = self.points[new]
        for i, j in sums.tiles(P, self.points):
            self._kept[places[i], j] = self.kernel.gram(P[i], self.points[j])
