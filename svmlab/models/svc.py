"""Support vector classification."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from svmlab.arrays import Labels, Matrix, Points, Vector
from svmlab.models import one_vs_one
from svmlab.models.base import Estimator, machine_of
from svmlab.models.classes import calibrated, read_classes
from svmlab.models.inputs import read_points
from svmlab.models.machine import Machine, expansion, train
from svmlab.models.together import try_together
from svmlab.parameters import require_choice

_TIE = 1e-12  # An f this near zero, against its size on the training rows, is rounding's.


@dataclass(kw_only=True, eq=False, repr=False)
class SVC(ClassifierMixin, Estimator):  # type: ignore[misc]
    """The widest margin between two classes, give or take slack.

        minimise ½‖w‖² + C Σξᵢ   subject to   yᵢf(xᵢ) ≥ 1 − ξᵢ  and  ξᵢ ≥ 0

    Here f(x) = w·φ(x) + b, and the larger of the two labels is +1. With more classes, one
    machine is fitted for each pair and they vote.

    Parameters
    ----------
    C : the price of a unit of slack. `float("inf")` allows none: a hard margin.
    kernel : "linear", "poly", "rbf", "sigmoid", "precomputed", a kernel object, or `k(X, Z)`.
    degree, gamma, coef0 : for the named kernels. `gamma` may also be "scale" or "auto".
    solver : "cvxopt" is exact, and "smo" stops within `tol`. "auto" takes cvxopt up to 300 rows,
        and above that SMO, which it finishes exactly while that is cheap.
    tol : the steepest slope that SMO may leave to any pair of multipliers.
    cache_size : the megabytes that SMO may spend on kernel values.
    class_weight : a factor on C for each label, as a dict, or "balanced".
    max_iter : a limit on the solver's steps, or −1.
    verbose : print the solver's progress.
    decision_function_shape, break_ties : as in scikit-learn, for more than two classes.
    probability : also fit a sigmoid to cross-validated values of f, for `predict_proba`.
    random_state : shuffles the folds of that cross-validation.
    shrinking : accepted and unused.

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

    probability: bool = False
    class_weight: dict[Any, float] | str | None = None
    decision_function_shape: str = "ovr"
    break_ties: bool = False
    random_state: Any = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, start: Self | None = None) -> Self:
        """Fit to points X, of shape (N, d), and labels y, of shape (N,).

        A row's weight multiplies its C, so a weight of 2 is the same as giving the row twice.
        `start`, a model fitted to nearly the same rows, saves time.
        If the fit fails or is interrupted, the model stays as it was.
        """
        require_choice("decision_function_shape", self.decision_function_shape, ("ovr", "ovo"))
        if self.break_ties and self.decision_function_shape == "ovo":
            raise ValueError("break_ties must be False when decision_function_shape is 'ovo'.")
        model, X, y, weights = self._draft(X, y, sample_weight)
        model.classes_, codes, model.class_weight_ = read_classes(y, weights, self.class_weight)
        shares = weights * np.where(codes >= 0, model.class_weight_[codes], 0.0)
        members = [(codes == k).astype(np.int8) for k in range(len(model.classes_))]
        pairs = []
        for first, second in combinations(members, 2):
            signs = second - first
            rows = signs.nonzero()[0] if len(members) > 2 else np.arange(len(y))
            pairs.append((rows, 1.0 * signs[rows], shares[rows]))

        starts = self._starts(start, [len(pair[0]) for pair in pairs])
        sizes = [int(np.count_nonzero(pair[2])) for pair in pairs]
        with model._task(X, weights, sizes, start) as task:
            solved = try_together(task, pairs) if start is None else {}
            machines = [
                solved.get(k) or train(task, *pair, None, starts[k]) for k, pair in enumerate(pairs)
            ]

        if len(machines) == 1:
            model._publish_pair(machines[0])
        else:
            support, model.dual_coef_ = one_vs_one.gather(machines, codes)
            model._machines, model.support_ = machines, support.astype(np.int32)
            model._vectors = support if model.kernel_ is None else X[support]
            model.n_support_ = np.bincount(codes[support], minlength=len(members)).astype(np.int32)
            model.intercept_ = -np.array([m.intercept for m in machines])
            model.n_iter_ = np.array([m.steps for m in machines], dtype=np.int32)
            model.fit_status_ = int(not all(m.certificate.converged for m in machines))
        if self._has_probability():
            model._calibrated = calibrated(model, X, codes, weights)
        self.__dict__ = model.__dict__  # One assignment, which no interrupt can split.
        return self

    def _publish_pair(self, machine: Machine) -> Self:
        c = machine.c[machine.c != 0]
        self._publish(machine, np.argsort(c > 0, kind="stable"))  # Class by class, as in LIBSVM.
        self.n_support_ = np.array([(c < 0).sum(), (c > 0).sum()], dtype=np.int32)
        self.n_iter_: Labels = np.array([machine.steps], dtype=np.int32)
        return self

    @cached_property
    def estimators_(self) -> list[Self]:
        """With more than two classes, a model for each pair of them."""
        if len(self.classes_) == 2:
            raise AttributeError("A model of two classes is one machine, and has no estimators_.")
        models, pairs = [], map(list, combinations(range(len(self.classes_)), 2))
        for machine, pair in zip(self._machines, pairs, strict=True):
            model = copy.copy(self)
            model.classes_, model.class_weight_ = self.classes_[pair], self.class_weight_[pair]
            models.append(model.set_params(probability=False)._publish_pair(machine))
        return models

    @property
    def alpha_(self) -> Vector:
        """Each training row's multiplier."""
        return self._spread(np.abs(machine_of(self).c))

    def decision_function(self, X: Any) -> Vector:
        """Return f(x) for each row; with more than two classes, a column a class or a pair."""
        return np.concatenate([shaped(self, f) for f in values(self, read_points(self, X))])

    def predict(self, X: Any) -> Labels:
        """Return the predicted label of each row of X."""
        return np.concatenate([winners(self, f) for f in values(self, read_points(self, X))])

    def _has_probability(self) -> bool:
        return bool(self.probability) and str(self.probability) != "deprecated"

    @available_if(_has_probability)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Matrix:
        """Return each class's probability. Near the boundary, it may disagree with `predict`."""
        check_is_fitted(self, "_calibrated", msg="Fit the model with probability=True first.")
        return np.asarray(self._calibrated.predict_proba(read_points(self, X)))

    @available_if(_has_probability)  # type: ignore[untyped-decorator]
    def predict_log_proba(self, X: Any) -> Matrix:
        """Return the logarithm of `predict_proba`."""
        return np.asarray(np.log(self.predict_proba(X)))

    def kkt_table(self) -> pd.DataFrame:
        """Return a row for each training point: y, f, yf, α, slack and kind of support."""
        check_is_fitted(self)
        if len(self.classes_) > 2:
            raise ValueError(
                f"This model has {len(self.classes_)} classes, and a table for each pair of them: "
                "use model.estimators_[0].kkt_table()."
            )
        machine = machine_of(self)
        return self._table(yf=machine.y * machine.f, alpha=np.abs(machine.c))


def values(model: SVC, X: Points) -> Iterator[Matrix]:
    """Yield, for some rows of X at a time, a column for each machine: its f, or its duel."""
    machines, kernel = model._machines, model._machines[0].kernel
    for first in range(0, X.shape[0], step := min(4096, 1 + 2**20 // len(machines))):
        P, rows = X[first : first + step], np.arange(first, min(first + step, X.shape[0]))
        if len(machines) > 1 and all(m.kernel is kernel for m in machines):
            # A support vector serves in many pairs, and its kernel values are computed once.
            duels = np.tile([-m.b for m in machines], (len(rows), 1))
            for some, pairs in one_vs_one.by_class(model.n_support_):
                own = model._vectors[some], model.support_[some], model.dual_coef_[:, some].T
                duels[:, pairs] += expansion(kernel, P, *own, rows)
        else:
            duels = np.column_stack([m(P, rows) for m in machines]) * (-1) ** (len(machines) > 1)
        # On the boundary, rounding depends on the other rows of the call. A label must not.
        if (np.abs(duels) < _TIE).any():
            duels[np.abs(duels) < [_TIE * min(1.0, np.abs(m.f).max()) for m in machines]] = 0.0
        yield duels


def shaped(model: SVC, f: Matrix) -> Matrix:
    """Return what `decision_function` does, given a column of values for each machine."""
    if len(model.classes_) == 2:
        return f[:, 0]
    ovo = model.decision_function_shape == "ovo"
    return f if ovo else one_vs_one.tally(f, len(model.classes_), break_ties=True)


def winners(model: SVC, f: Matrix) -> Labels:
    """Return what `predict` does, given a column of values for each machine."""
    if len(model.classes_) == 2:
        return np.asarray(model.classes_[(f[:, 0] >= 0).astype(int)])
    votes = one_vs_one.tally(f, len(model.classes_), model.break_ties)
    return np.asarray(model.classes_[votes.argmax(axis=1)])
