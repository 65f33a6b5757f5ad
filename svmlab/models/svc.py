"""Support vector classification."""

import copy
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from svmlab.arrays import Labels, Matrix, Points, Rows, Vector
from svmlab.kernels import Linear
from svmlab.models import one_vs_one
from svmlab.models.classes import read_classes
from svmlab.models.machine import Machine
from svmlab.models.plan import Plan
from svmlab.parameters import require_choice
from svmlab.progress import Progress


class SVC(ClassifierMixin, Machine):  # type: ignore[misc]
    """The widest margin between two classes, give or take slack.

        minimise ½‖w‖² + C Σξᵢ   subject to   yᵢf(xᵢ) ≥ 1 − ξᵢ  and  ξᵢ ≥ 0

    Here f(x) = w·φ(x) + b, and the larger of the two labels is +1. With more classes, one
    machine is fitted for each pair and they vote.

    Parameters
    ----------
    C : the price of a unit of slack. `float("inf")` allows none: a hard margin.
    kernel : "linear", "poly", "rbf", "sigmoid", "precomputed", a kernel object, or `k(X, Z)`.
    degree, gamma, coef0 : for the named kernels. `gamma` may also be "scale" or "auto".
    solver : "cvxopt" is exact, and "smo" stops within `tol`. "auto" takes cvxopt up to 500 rows,
        and above that SMO, which it finishes exactly while that is cheap.
    tol : the steepest slope that SMO may leave to any pair of multipliers.
    cache_size : the megabytes that SMO may spend on kernel values.
    class_weight : a factor on C for each label, as a dict, or "balanced".
    max_iter : a limit on the solver's steps, or −1.
    verbose : print the solver's progress.
    decision_function_shape, break_ties : as in scikit-learn, for more than two classes.
    shrinking, random_state : accepted and unused.
    probability : refused if true. Use `sklearn.calibration.CalibratedClassifierCV`.

    Attributes
    ----------
    alpha_ : shape (N,), each training row's multiplier; exactly 0 unless it is a support vector.
    slack_ : shape (N,), ξ = max(0, 1 − yf).
    margin_ : 1/‖w‖, half the width of the margin.
    certificate_ : the duality gap, which proves the fit optimal.
    kernel_ : the kernel object that was used, with γ worked out; None if precomputed.
    estimators_ : with more than two classes, the machine for each pair. `alpha_`, `slack_`,
        `margin_` and `certificate_` are then theirs.
    classes_, support_, support_vectors_, n_support_, dual_coef_, intercept_, coef_ :
        as in scikit-learn.
    """

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: Any = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        solver: str = "auto",
        shrinking: bool = True,
        probability: bool = False,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: dict[Any, float] | str | None = None,
        verbose: bool = False,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: Any = None,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.solver = solver
        self.shrinking = shrinking
        self.probability = probability
        self.tol = tol
        self.cache_size = cache_size
        self.class_weight = class_weight
        self.verbose = verbose
        self.max_iter = max_iter
        self.decision_function_shape = decision_function_shape
        self.break_ties = break_ties
        self.random_state = random_state

    def _fit(
        self, X: Points, y: Labels, weights: Vector, start: Vector | None, progress: Progress
    ) -> None:
        require_choice("decision_function_shape", self.decision_function_shape, ("ovr", "ovo"))
        if self.break_ties and self.decision_function_shape == "ovo":
            raise ValueError("break_ties must be False when decision_function_shape is 'ovo'.")
        if self.probability:
            raise ValueError(
                "probability=True is not offered: f(x) is a score, not a probability. To calibrate "
                "it, use sklearn.calibration.CalibratedClassifierCV(SVC(), ensemble=False)."
            )
        self.classes_, codes, self.class_weight_ = read_classes(y, weights, self.class_weight)
        largest = int(np.sort(np.bincount(codes[codes >= 0], weights[codes >= 0] > 0))[-2:].sum())
        plan = self._plan(X, weights, largest, progress)
        weights = weights * np.where(codes >= 0, self.class_weight_[codes], 0.0)
        if len(self.classes_) == 2:
            self._fit_pair(plan, np.arange(len(y)), codes, weights, (0, 1), start)
            return

        pairs = list(combinations(range(len(self.classes_)), 2))
        progress.machines = len(pairs)
        self.estimators_ = [
            copy.copy(self)._fit_pair(
                plan, np.flatnonzero((codes == i) | (codes == j)), codes, weights, (i, j), None
            )
            for i, j in pairs
        ]
        support, self.dual_coef_ = one_vs_one.gather([m._kept for m in self.estimators_], codes)
        self._set_support(X, support)
        self.n_support_ = np.bincount(codes[support], minlength=len(self.classes_)).astype(np.int32)
        self.intercept_ = -np.concatenate([m.intercept_ for m in self.estimators_])
        self.n_iter_: Labels = np.concatenate([m.n_iter_ for m in self.estimators_])
        self.fit_status_ = max(m.fit_status_ for m in self.estimators_)

    def _fit_pair(
        self,
        plan: Plan,
        rows: Rows,
        codes: Rows,
        weights: Vector,
        pair: tuple[int, int],
        start: Vector | None,
    ) -> "SVC":
        """Fit the pair's second class (+1) against its first (−1), on these rows."""
        y = (codes[rows] == pair[1]).astype(np.float64) - (codes[rows] == pair[0])
        self.classes_, self.class_weight_ = self.classes_[[*pair]], self.class_weight_[[*pair]]
        self._solve(plan, rows, y, weights[rows], None, start)
        c = self._coefficients
        self.n_support_ = np.array([(c < 0).sum(), (c > 0).sum()], dtype=np.int32)
        self.n_iter_ = np.array([self._steps], dtype=np.int32)
        return self

    @property
    def alpha_(self) -> Vector:
        """Each training row's multiplier."""
        return self._record.spread(np.abs(self._record.c))

    def decision_function(self, X: Any) -> Vector:
        """Return f(x) for each row; with more than two classes, a column a class or a pair."""
        X = self._read(X)
        if len(self.classes_) == 2:
            return self._evaluate(X)
        if self.decision_function_shape == "ovo":
            return self._duels(X)
        return one_vs_one.scores(self._duels(X), len(self.classes_))

    def predict(self, X: Any) -> Labels:
        """Return the predicted label of each row of X."""
        X = self._read(X)
        return self._labels(
            self._evaluate(X)[:, None] if len(self.classes_) == 2 else self._duels(X)
        )

    def _labels(self, f: Matrix) -> Labels:
        """Return the winners, given a column of values for each machine."""
        if len(self.classes_) == 2:
            return np.asarray(self.classes_[(f[:, 0] >= 0).astype(int)])
        count = one_vs_one.scores if self.break_ties else one_vs_one.votes
        winners: Labels = self.classes_[count(f, len(self.classes_)).argmax(axis=1)]
        return winners

    def kkt_table(self) -> pd.DataFrame:
        """Return a row for each training point: y, f, yf, α, slack and kind of support."""
        check_is_fitted(self)
        if len(self.classes_) > 2:
            raise ValueError(
                f"This model has {len(self.classes_)} classes, and a table for each pair of them: "
                "use model.estimators_[0].kkt_table()."
            )
        return self._kept.table(yf=self._kept.y * self._kept.f, alpha=np.abs(self._kept.c))

    def _duels(self, X: Points) -> Matrix:
        """Return a column for each pair, positive for its *first* class as LIBSVM has it."""
        machines = self.estimators_
        shared = machines[0]._expansion
        same = all(m._expansion.kernel is shared.kernel for m in machines)
        if not same or isinstance(self.kernel_, Linear):
            return -np.column_stack([model._evaluate(X) for model in machines])
        # A support vector serves in many pairs, and its kernel values are computed once for all.
        points = self.support_ if shared.kernel is None else shared.ready(self.support_vectors_)[1]
        whole = replace(shared, rows=self.support_.astype(np.intp), points=points)
        duels = np.tile([-model._b for model in machines], (X.shape[0], 1))
        for rows, pairs in one_vs_one.by_class(self.n_support_):
            duels[:, pairs] += whole.subset(rows).combine(X, self.dual_coef_[:, rows].T)
        return duels

    def _weights(self) -> Matrix:
        if len(self.classes_) == 2:
            return super()._weights()
        return -np.vstack([model.coef_ for model in self.estimators_])
