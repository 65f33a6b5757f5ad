"""What SVC and SVR share: the path from checked arrays to a certified model."""

import copy
import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from svmlab import kernels, solvers
from svmlab.arrays import Labels, Matrix, Points, Rows, U, Vector
from svmlab.certificate import certify
from svmlab.models import diagnosis
from svmlab.models.inputs import read_labels, read_points, read_weights
from svmlab.models.space import Expansion
from svmlab.pairwise import dense
from svmlab.parameters import require_choice, require_integer, require_positive
from svmlab.solvers.conditioning import semidefinite
from svmlab.solvers.threads import threads_for


class Machine(BaseEstimator):  # type: ignore[misc]
    """A kernel expansion f(x) = Σ cᵢK(xᵢ, x) + b, fitted by solving the dual."""

    C: float
    kernel: Any
    solver: str
    tol: float
    cache_size: float
    max_iter: int
    verbose: bool
    kernel_: kernels.Kernel | None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to points X, of shape (N, d), and targets y, of shape (N,).

        A row's weight multiplies its C, so a weight of 2 is the same as giving the row twice.
        If the fit fails or is interrupted, the model stays as it was.
        """
        return self._fit_from(X, y, sample_weight, start=None)

    def _fit_from(self, X: Any, y: Any, sample_weight: Any, start: Vector | None) -> Self:
        """Fit, starting from the coefficients of a similar fit if there are any."""
        draft = self._unfitted()
        require_positive("C", self.C, infinity_means="a hard margin")
        require_positive("tol", self.tol)
        require_positive("cache_size", self.cache_size)
        require_integer("max_iter", self.max_iter, at_least=-1)
        require_choice("solver", self.solver, ("auto", "cvxopt"))
        X = read_points(draft, X, reset=True, own_kernel=self._has_own_kernel)
        y = read_labels(draft, y, X.shape[0])
        draft.shape_fit_, draft.fit_status_ = X.shape, 0
        with threads_for(X.shape[0]):
            draft._fit(X, y, read_weights(sample_weight, X.shape[0]), start)
        self.__dict__ = draft.__dict__  # One assignment, which no interrupt can split.
        return self

    def _fit(self, X: Points, y: Labels, weights: Vector, start: Vector | None) -> None:
        raise NotImplementedError

    def _solve(
        self, X: Points, y: Vector, weights: Vector, epsilon: float | None, start: Vector | None
    ) -> None:
        """Solve, certify and keep one machine. For a classifier y is ±1 and `epsilon` is None."""
        C = np.multiply(float(self.C), weights, out=np.zeros(len(y)), where=weights > 0)
        rows = np.flatnonzero(C)
        refuse_too_many(len(rows))
        if np.isinf(self.C):
            diagnosis.refuse_equal_rows(X, y, rows, epsilon)
        points = X[rows]
        if self.kernel_ is None:
            training = Expansion(None, rows, None)
        else:
            with np.errstate(all="ignore"):
                training = Expansion(self.kernel_._conditioned(points), rows, points)
        K = training.gram(points, rows)
        if self.kernel_ is None or not self.kernel_._always_valid:
            K = semidefinite(K)

        lo, hi = (-C, C) if epsilon is not None else (np.where(y < 0, -C, 0), np.where(y > 0, C, 0))
        problem = solvers.Problem(K, y[rows], lo[rows], hi[rows], epsilon or 0.0)
        try:
            solution = solvers.solve(
                problem, None if start is None else start[rows], self.max_iter, bool(self.verbose)
            )
        except solvers.Runaway as runaway:
            raise diagnosis.not_separable(
                X, rows, runaway.direction, self.kernel_, epsilon
            ) from None

        self._c = np.zeros(len(y))
        self._c[rows] = solution.c + 0.0  # Adding zero turns −0 into 0.
        self._b, self._bounds, self._steps = solution.b, C, solution.steps
        self._expansion = training.subset(np.flatnonzero(solution.c))
        self._publish(X, y, epsilon)
        if not self.certificate_.converged:
            self.fit_status_ = 1
            stopped = not solution.finished and 0 <= self.max_iter <= solution.steps
            message = diagnosis.not_certified(self.certificate_, stopped)
            warnings.warn(message, ConvergenceWarning, stacklevel=2)

    def _publish(self, X: Points, y: Vector, epsilon: float | None) -> None:
        """Set the fitted attributes, from the same f that predictions will use."""
        c, support = self._c, self._expansion.rows
        Kc, terms = self._expansion.combine(X, c[support], sizes=True)
        self._y, self._f = y, Kc + self._b
        self.intercept_ = np.array([self._b + self._change_of_origin(X)])
        self.certificate_, self.slack_ = certify(
            y=y,
            c=c,
            C=self._bounds,
            epsilon=epsilon,
            Kc=Kc,
            terms=terms,
            b=self._b,
            intercept=float(self.intercept_[0]),
        )
        # LIBSVM lists a classifier's support vectors class by class.
        self._set_support(
            X, support if epsilon is not None else support[np.argsort(y[support], kind="stable")]
        )
        self.dual_coef_ = c[None, self.support_]
        norm_squared, noise = c @ Kc, 8 * U * np.abs(c) @ terms
        if isinstance(self.kernel_, kernels.Linear) and len(support):
            norm_squared, noise = np.sum(self.coef_**2), U * noise
        self.margin_ = float(norm_squared**-0.5) if norm_squared > noise else np.inf

    def _set_support(self, X: Points, support: Rows) -> None:
        self.support_ = support.astype(np.int32)
        self.support_vectors_ = np.empty((0, 0)) if self.kernel_ is None else X[support]

    def _change_of_origin(self, X: Points) -> float:
        """Return what b gains when the conditioned kernel is swapped for the caller's own."""
        used = self._expansion
        if self.kernel_ is None or used.kernel is None or used.kernel is self.kernel_:
            return 0.0
        if X.dtype == object or not len(used.rows):
            return 0.0
        zero = np.zeros((1, X.shape[1]))
        change = (used.kernel.gram(zero, used.points) - self.kernel_.gram(zero, used.points))[0]
        return float((change - change[0]) @ self._c[used.rows])

    @property
    def coef_(self) -> Matrix:
        """w, of shape (1, d). Only the linear kernel has one in the space of X."""
        check_is_fitted(self)
        if not isinstance(self.kernel_, kernels.Linear):
            raise AttributeError("coef_ is only available when using a linear kernel.")
        return self._weights()

    def _weights(self) -> Matrix:
        points, c = self._expansion.points, self._c[self._expansion.rows]
        if isinstance(points, np.ndarray):
            points = points - points[:1]  # Σc = 0, so this only removes the offsets' rounding.
        return dense(c @ points).reshape(1, -1)

    def _evaluate(self, X: Points) -> Vector:
        """Return f for points that have been checked already."""
        return dense(self._expansion.combine(X, self._c[self._expansion.rows])[0] + self._b)

    def _read(self, X: Any) -> Points:
        check_is_fitted(self)
        return read_points(self, X, reset=False, own_kernel=self._has_own_kernel)

    def _table(self, **columns: Vector) -> pd.DataFrame:
        alpha = np.abs(self._c)
        role = np.select(
            [self._bounds == 0, alpha == 0, alpha < self._bounds],
            ["unused", "none", "free"],
            "bound",
        )
        table = pd.DataFrame({"y": self._y, "f": self._f, **columns, "slack": self.slack_})
        return table.assign(support=role).rename_axis("row")

    def _unfitted(self) -> Self:
        """Return a copy with the same arguments and nothing learnt."""
        draft = copy.copy(self)
        for name in [name for name in vars(draft) if name.endswith("_")]:
            delattr(draft, name)
        return draft

    @property
    def _has_own_kernel(self) -> bool:
        return callable(self.kernel) and isinstance(kernels.as_kernel(self.kernel), kernels.Custom)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = isinstance(self.kernel, str) and self.kernel == "precomputed"
        tags.input_tags.sparse = True
        return tags


def refuse_too_many(n_rows: int) -> None:
    """Raise, before anything is allocated, if the dense QP would be too large."""
    if n_rows > solvers.MAX_ROWS:
        raise ValueError(
            f"{n_rows:,} rows are too many for a dense QP: the limit is {solvers.MAX_ROWS:,}, and "
            f"the Gram matrix alone would take {8e-9 * n_rows**2:,.1f} GB. Fit a random subsample, "
            "or use scikit-learn's SVC or SVR, whose SMO solver never holds the whole matrix."
        )
