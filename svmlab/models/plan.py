"""Which solver a fit uses, and the step from the estimator's arguments to that solver's."""

import sys
from dataclasses import dataclass
from functools import partial

import numpy as np

from svmlab import solvers, sums
from svmlab.arrays import Matrix, Rows, Vector
from svmlab.models.expansion import Expansion, Space, require_finite
from svmlab.progress import Progress
from svmlab.solvers.conditioning import semidefinite

SMALL = 500  # rows; up to here, "auto" is cvxopt
ALWAYS_EXACT = 2000  # rows; up to here "auto" is exact, whatever that costs
_CHEAP_FREE = 1200  # With no more free support vectors than this, it is exact at any size.
_ROW_SHARE = 0.45  # of `cache_size`, for costly rows. The rest is for three matrices of a block.


@dataclass
class Plan:
    """What all the machines of one fit share."""

    space: Space
    solver: str
    tol: float
    cache_size: float
    max_iter: int
    verbose: bool
    progress: Progress

    def methods(self, n_rows: int, warm: bool) -> list[tuple[str, bool]]:
        """Return each solver to try until one is certified, and whether its kernel may be quick."""
        large = self.space.X.shape[0] > SMALL
        if self.solver == "smo" or (self.solver == "auto" and n_rows > ALWAYS_EXACT):
            return [("smo", large)]
        if self.solver == "auto" and large:
            return [("dense" if warm else "smo", True), ("dense", False)]
        return [("dense", False)]

    def dense(
        self, training: Expansion, problem: solvers.Problem, start: Vector | None
    ) -> solvers.Solution:
        """Solve with cvxopt and the exact finish. `problem` is given without its K."""
        whole = problem.part(np.arange(len(problem.t)), self._matrix(training), problem.t, 0.0)
        return solvers.solve(whole, start, self.max_iter, self.verbose, self.progress.reach)

    def smo(self, training: Expansion, problem: solvers.Problem) -> solvers.Solution:
        """Solve with SMO, in `cache_size` megabytes. `problem` is given without its K."""
        rows, memory = training.rows, self.cache_size * 2**20
        cache = _ROW_SHARE * memory if self.space.costly else 0.0
        block_rows = max(128, int(np.sqrt((memory - cache) / 24)))
        always_exact = self.solver == "auto" and len(rows) <= ALWAYS_EXACT
        block_rows = max(block_rows, len(rows) * always_exact)
        if not self.space.trusted and len(rows) <= block_rows:
            table = sums.Table(self._matrix(training))  # Small enough for the full test.
            K = solvers.Gram(table, np.arange(len(rows)), rows, partial(_checked, True))
        else:
            kernel, points = self.space.ready(training, rows)
            K = solvers.Gram(kernel, points, rows, partial(_checked, self.space.trusted), cache)
        # With cvxopt to fall back on, SMO gets about as long as cvxopt would take.
        effort = 2e4 + len(rows) ** 3 / 4e4 if always_exact else 2e6 + 200 * len(rows)
        run = solvers.SMO(
            self.tol,
            block_rows,
            solvers.Budget(self.max_iter if self.max_iter >= 0 else sys.maxsize, effort),
            lambda n_free: always_exact or (self.solver == "auto" and n_free <= _CHEAP_FREE),
            self._report,
        )
        with np.errstate(all="ignore"):
            return run.solve(problem.part(np.arange(len(rows)), K, problem.t, 0.0))

    def _matrix(self, training: Expansion) -> Matrix:
        kernel, points = self.space.ready(training, training.rows)
        with np.errstate(all="ignore"):
            K = sums.gram(kernel, points, points)
        return _checked(self.space.trusted, K, training.rows)

    def _report(self, steps: int, slope: float, share: float) -> None:
        self.progress.reach(0.8 * share)  # The certificate takes the rest.
        if self.verbose:
            print(f"SMO: {steps:>9,} steps, steepest slope {slope:.3g}")


def _checked(trusted: bool, K: Matrix, rows: Rows) -> Matrix:
    if trusted and K.diagonal().max() < 1e100:
        return K  # No entry of a Gram matrix exceeds the largest on its diagonal.
    require_finite(K, rows, rows)
    return K if trusted else semidefinite(K)


def refuse_too_many(n_rows: int) -> None:
    """Raise, before anything is allocated, if the dense QP would be too large."""
    if n_rows > solvers.MAX_ROWS:
        raise ValueError(
            f"{n_rows:,} rows are too many for a dense QP: the limit is {solvers.MAX_ROWS:,}, and "
            f"the Gram matrix alone would take {8e-9 * n_rows**2:,.1f} GB. Use "
            'solver="auto" or "smo", which never hold the whole matrix.'
        )
