"""What SVC and SVR share: the path from checked arrays to a certified model."""

import copy
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from svmlab import kernels, solvers, sums
from svmlab.arrays import Labels, Matrix, Points, Rows, U, Vector
from svmlab.blame import warn
from svmlab.certificate import certify
from svmlab.models import diagnosis
from svmlab.models.expansion import Expansion, Space
from svmlab.models.inputs import read_labels, read_points, read_weights
from svmlab.models.kernel_choice import choose_kernel
from svmlab.models.plan import SMALL, Plan, refuse_too_many
from svmlab.models.record import Record
from svmlab.pairwise import dense
from svmlab.parameters import require_choice, require_integer, require_positive
from svmlab.progress import Progress, watched
from svmlab.solvers.threads import one_thread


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
        require_choice("solver", self.solver, ("auto", "cvxopt", "smo"))
        X = read_points(draft, X, reset=True, own_kernel=self._has_own_kernel)
        y = read_labels(draft, y, X.shape[0])
        draft.shape_fit_, draft.fit_status_ = X.shape, 0
        threads = one_thread(self._busiest(X))
        with threads, watched(start is None and len(y) > SMALL) as progress:
            draft._fit(X, y, read_weights(sample_weight, X.shape[0]), start, progress)
        self.__dict__ = draft.__dict__  # One assignment, which no interrupt can split.
        return self

    def _busiest(self, X: Points) -> str:
        """Return the package whose BLAS has enough work to share among threads, if any has."""
        if X.shape[0] < 1000:
            return ""
        return "scipy" if self.solver == "cvxopt" else "numpy" if sums.wide(X) else ""

    def _fit(
        self, X: Points, y: Labels, weights: Vector, start: Vector | None, progress: Progress
    ) -> None:
        raise NotImplementedError

    def _plan(self, X: Points, weights: Vector, largest: int, progress: Progress) -> Plan:
        """Choose the kernel. `largest` is the most rows that one machine will have."""
        if self.solver == "cvxopt":
            refuse_too_many(largest)
        self.kernel_ = choose_kernel(self, X, weights)
        large = self.solver != "cvxopt" and X.shape[0] > SMALL
        space = Space(self.kernel_, X, np.flatnonzero(weights), large)
        settings = self.solver, self.tol, self.cache_size, self.max_iter, bool(self.verbose)
        return Plan(space, *settings, progress)

    def _solve(
        self,
        plan: Plan,
        rows: Rows,
        y: Vector,
        weights: Vector,
        epsilon: float | None,
        start: Vector | None,
    ) -> None:
        """Solve, certify and keep one machine, for these rows and their targets and weights.

        For a classifier, y is ±1 and `epsilon` is None.
        """
        C = np.multiply(float(self.C), weights, out=np.zeros(len(y)), where=weights > 0)
        X, used = plan.space.X, np.flatnonzero(C)
        if np.isinf(self.C):
            diagnosis.refuse_equal_rows(X, rows[used], y[used], epsilon)
        lo, hi = (-C, C) if epsilon is not None else (np.where(y < 0, -C, 0), np.where(y > 0, C, 0))
        problem = solvers.Problem(None, y[used], lo[used], hi[used], epsilon or 0.0)

        methods = plan.methods(len(used), warm=start is not None)
        tol = self.tol if methods[-1][0] == "smo" else None
        for method, quick in methods:
            training = plan.space.expansion(rows[used], quick=quick)
            try:
                if method == "smo":
                    solution = plan.smo(training, problem)
                else:
                    solution = plan.dense(training, problem, None if start is None else start[used])
            except solvers.Runaway as runaway:
                raise diagnosis.not_separable(
                    X, rows[used], runaway.direction, self.kernel_, epsilon
                ) from None
            c = np.zeros(len(y))
            c[used] = solution.c + 0.0  # Adding zero turns −0 into 0.
            self._b, self._steps = solution.b, solution.steps
            self._expansion = training.subset(np.flatnonzero(solution.c))
            self._publish(plan.space, training, rows, y, c, C, epsilon, tol)
            stopped = not solution.finished and 0 <= self.max_iter <= solution.steps
            if self.certificate_.converged or stopped:
                break

        plan.progress.next_machine()
        if not self.certificate_.converged:
            self.fit_status_ = 1
            slow = method == "smo" and not solution.finished
            message = diagnosis.not_certified(self.certificate_, stopped, slow)
            warn(message, ConvergenceWarning)

    def _publish(
        self,
        space: Space,
        training: Expansion,
        rows: Rows,
        y: Vector,
        c: Vector,
        C: Vector,
        epsilon: float | None,
        tol: float | None,
    ) -> None:
        """Set the fitted attributes, from the same f that predictions will use."""
        used, support = self._expansion, np.flatnonzero(c)
        self._coefficients = c[support]
        with np.errstate(all="ignore"):
            kernel, P = space.ready(training, rows)
            Kc, terms = sums.combine_with_sizes(kernel, P, used.points, c[support])
        used.refuse_overflow(kernel, P, rows, terms)
        self.intercept_ = np.array([self._b + self._change_of_origin(space.X)])
        self.certificate_, slack = certify(
            y=y,
            c=c,
            C=C,
            epsilon=epsilon,
            Kc=Kc,
            terms=terms,
            b=self._b,
            intercept=float(self.intercept_[0]),
            tol=tol,
        )
        self._kept = Record(space.X.shape[0], rows, y, c, C, Kc + self._b, slack)
        if epsilon is None:  # LIBSVM lists a classifier's support vectors class by class.
            support = support[np.argsort(y[support], kind="stable")]
        self._set_support(space.X, rows[support])
        self.dual_coef_ = c[None, support]
        norm_squared, noise = float(c @ Kc), float(8 * U * np.abs(c) @ terms)
        if isinstance(self.kernel_, kernels.Linear) and len(support):
            norm_squared, noise = np.sum(self.coef_**2), U * noise
        self.margin_ = float(norm_squared**-0.5) if norm_squared > noise else np.inf

    def _set_support(self, X: Points, support: Rows) -> None:
        self.support_ = support.astype(np.int32)
        self.support_vectors_ = np.empty((0, 0)) if self.kernel_ is None else X[support]

    def _change_of_origin(self, X: Points) -> float:
        """Return what b gains when the conditioned kernel is swapped for the caller's own."""
        used, own = self._expansion, self.kernel_
        if own is None or type(own) is kernels.RBF or X.dtype == object or not len(used.rows):
            return 0.0
        if used.kernel is own and used.prepare is None:
            return 0.0
        zero = np.zeros((1, X.shape[1]))
        kernel, P = used.ready(zero)
        change = (kernel.gram(P, used.points) - own.gram(zero, X[used.rows]))[0]
        return float((change - change[0]) @ self._coefficients)

    @property
    def _record(self) -> Record:
        if not hasattr(self, "certificate_"):
            check_is_fitted(self)
            raise AttributeError(
                "With more than two classes, each pair of them has its own multipliers and "
                "slacks: look in model.estimators_[0]."
            )
        return self._kept

    @property
    def slack_(self) -> Vector:
        """ξ for each training row: how far it falls short of its margin, or outside its tube."""
        return self._record.spread(self._record.slack)

    @property
    def coef_(self) -> Matrix:
        """w, of shape (1, d). Only the linear kernel has one in the space of X."""
        check_is_fitted(self)
        if not isinstance(self.kernel_, kernels.Linear):
            raise AttributeError("coef_ is only available when using a linear kernel.")
        return self._weights()

    def _weights(self) -> Matrix:
        points, c = self._expansion.points, self._coefficients
        if isinstance(points, np.ndarray):
            points = points - points[:1]  # Σc = 0, so this only removes the offsets' rounding.
        return dense(c @ points).reshape(1, -1)

    def _evaluate(self, X: Points) -> Vector:
        """Return f for points that have been checked already."""
        return self._expansion.combine(X, self._coefficients) + self._b

    def _require_training_data(self, shape: tuple[int, ...]) -> None:
        if shape != self.shape_fit_:
            raise ValueError(
                f"The model was fitted to data of shape {self.shape_fit_}, but X has shape "
                f"{shape}. Pass the training data, whose rows the support vectors refer to."
            )

    def _read(self, X: Any) -> Points:
        check_is_fitted(self)
        return read_points(self, X, reset=False, own_kernel=self._has_own_kernel)

    def _unfitted(self) -> Self:
        """Return a copy with the same arguments and nothing learnt."""
        draft = copy.copy(self)
        for name in [name for name in vars(draft) if name.endswith("_")]:
            delattr(draft, name)
        return draft

    @property
    def _has_own_kernel(self) -> bool:
        return callable(self.kernel) and kernels.as_kernel(self.kernel)._takes_text

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = isinstance(self.kernel, str) and self.kernel == "precomputed"
        tags.input_tags.sparse = True
        return tags
