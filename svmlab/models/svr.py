"""Support vector regression."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import RegressorMixin

from svmlab.arrays import Vector
from svmlab.blame import warn
from svmlab.models.base import Estimator, machine_of
from svmlab.models.inputs import read_numbers, read_points
from svmlab.models.machine import train
from svmlab.parameters import require_number

_USUAL = 0.1  # scikit-learn's default for epsilon, which suits targets of size 1


@dataclass(kw_only=True, eq=False, repr=False)
class SVR(RegressorMixin, Estimator):  # type: ignore[misc]
    """The flattest function that keeps the targets within ε, give or take slack.

        minimise ½‖w‖² + C Σ(ξᵢ + ξᵢ*)   subject to   −ε − ξᵢ* ≤ yᵢ − f(xᵢ) ≤ ε + ξᵢ

    Parameters
    ----------
    C : the price of a unit of slack. `float("inf")` allows none: a hard tube.
    epsilon : the tube's half-width, in the units of y.
    kernel, degree, gamma, coef0, solver, max_iter, verbose, tol, shrinking, cache_size : see `SVC`.

    Attributes
    ----------
    alpha_, alpha_star_ : shape (N,), the multipliers of the tube's upper and lower edge.
    slack_ : shape (N,), how far each target lies outside the tube.
    dual_coef_ : shape (1, n_support), α − α* for each support vector.
    margin_, certificate_, kernel_, support_, support_vectors_, intercept_, coef_ : see `SVC`.
    """

    epsilon: float = _USUAL

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, start: Self | None = None) -> Self:
        """Fit to points X, of shape (N, d), and targets y, of shape (N,). See `SVC.fit`."""
        require_number("epsilon", self.epsilon, at_least=0)
        model, X, y, weights = self._draft(X, y, sample_weight)
        y, (c,) = read_numbers("y", y), self._starts(start, [len(y)])
        with model._task(X, weights, [int(np.count_nonzero(weights))], start) as task:
            machine = train(task, np.arange(len(y)), y, weights, float(self.epsilon), c)
        model._publish(machine, np.arange(np.count_nonzero(machine.c)))
        model.alpha_, model.alpha_star_ = np.maximum(machine.c, 0.0), np.maximum(0 - machine.c, 0.0)
        model.n_support_, model.n_iter_ = np.array([len(model.support_)], np.int32), machine.steps
        if self.epsilon == _USUAL and 0 < (span := np.ptp(y[weights > 0])) < _USUAL / 10:
            warn(
                f"The model is a constant: the targets span only {span:.3g}, so a level tube with "
                f"epsilon={self.epsilon:g} holds them all. Use a smaller epsilon, or scale y."
            )
        self.__dict__ = model.__dict__  # One assignment, which no interrupt can split.
        return self

    def predict(self, X: Any) -> Vector:
        """Return f(x) for each row of X."""
        return machine_of(self)(read_points(self, X))

    def kkt_table(self) -> pd.DataFrame:
        """Return a row for each training point: y, f, y − f, α, α*, slack and kind of support."""
        residual = machine_of(self).y - machine_of(self).f
        return self._table(residual=residual, alpha=self.alpha_, alpha_star=self.alpha_star_)
