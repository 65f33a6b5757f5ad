"""Support vector regression."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import RegressorMixin

from svmlab.arrays import Labels, Points, Vector
from svmlab.models.inputs import read_numbers
from svmlab.models.machine import Machine
from svmlab.parameters import require_number
from svmlab.progress import Progress


class SVR(RegressorMixin, Machine):  # type: ignore[misc]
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

    def __init__(
        self,
        *,
        C: float = 1.0,
        epsilon: float = 0.1,
        kernel: Any = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        solver: str = "auto",
        tol: float = 1e-3,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool = False,
        max_iter: int = -1,
    ) -> None:
        self.C = C
        self.epsilon = epsilon
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.solver = solver
        self.tol = tol
        self.shrinking = shrinking
        self.cache_size = cache_size
        self.verbose = verbose
        self.max_iter = max_iter

    def _fit(
        self, X: Points, y: Labels, weights: Vector, start: Vector | None, progress: Progress
    ) -> None:
        require_number("epsilon", self.epsilon, at_least=0)
        targets = read_numbers("y", y)
        plan = self._plan(X, weights, int(np.count_nonzero(weights)), progress)
        self._solve(plan, np.arange(len(y)), targets, weights, float(self.epsilon), start)
        c = self._kept.c
        self.alpha_, self.alpha_star_ = np.maximum(c, 0.0), np.abs(np.minimum(c, 0.0))
        self.n_support_ = np.array([len(self.support_)], dtype=np.int32)
        self.n_iter_ = self._steps

    def predict(self, X: Any) -> Vector:
        """Return f(x) for each row of X."""
        return self._evaluate(self._read(X))

    def kkt_table(self) -> pd.DataFrame:
        """Return a row for each training point: y, f, y − f, α, α*, slack and kind of support."""
        kept = self._record
        return kept.table(residual=kept.y - kept.f, alpha=self.alpha_, alpha_star=self.alpha_star_)
