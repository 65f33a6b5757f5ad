"""What SVC and SVR share: checking a call, and showing a `Machine` as scikit-learn's attributes."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from svmlab import kernels, sums
from svmlab.arrays import Labels, Matrix, Points, Rows, Vector, take
from svmlab.gram import Gram
from svmlab.models import diagnosis, legacy
from svmlab.models.inputs import DENSE_ENTRIES, read_labels, read_points, read_weights
from svmlab.models.kernel_choice import choose_kernel
from svmlab.models.machine import SMALL, Machine, Task, weight_vector
from svmlab.pairwise import dense
from svmlab.parameters import require_choice, require_integer, require_positive
from svmlab.progress import watched
from svmlab.threads import one_thread

_FORMAT = 2  # of a pickle
_ON_DEMAND = "support_vectors_", "estimators_"


@dataclass(kw_only=True, eq=False, repr=False)
class Estimator(BaseEstimator):  # type: ignore[misc]
    """One `Machine`, or one for each pair of classes."""

    C: float = 1.0
    kernel: Any = "rbf"
    degree: int = 3
    gamma: float | str = "scale"
    coef0: float = 0.0
    solver: str = "auto"
    tol: float = 1e-3
    cache_size: float = 200
    max_iter: int = -1
    shrinking: bool = True
    verbose: bool = False

    def _draft(self, X: Any, y: Any, sample_weight: Any) -> tuple[Self, Points, Labels, Vector]:
        """Check a call. Return an unfitted copy to work on, and the data as arrays."""
        require_positive("C", self.C, infinity_means="a hard margin")
        require_positive("tol", self.tol)
        require_positive("cache_size", self.cache_size)
        require_integer("max_iter", self.max_iter, at_least=-1)
        require_choice("solver", self.solver, ("auto", "cvxopt", "smo"))
        draft = copy.copy(self)
        learnt = {"_machines", "_vectors", "_calibrated"}
        draft.__dict__ = {k: v for k, v in vars(self).items() if k[-1] != "_" and k not in learnt}
        X = read_points(draft, X, reset=True)
        draft.shape_fit_ = X.shape
        return draft, X, read_labels(draft, y, X.shape[0]), read_weights(sample_weight, X.shape[0])

    @contextmanager
    def _task(self, X: Points, weights: Vector, sizes: list[int], start: Any) -> Iterator[Task]:
        """Choose the kernel, and watch over the training of machines with these many rows."""
        if self.solver == "cvxopt":
            diagnosis.refuse_too_many(max(sizes))
        # Up to 500 rows `max_iter` counts cvxopt's steps, of which a fit needs far fewer.
        small = sum(sizes) <= SMALL or (self.max_iter >= 0 and X.shape[0] <= 500)
        slow = start is None and (self.solver == "smo" or not small)
        busy = "scipy" if self.solver == "cvxopt" else "numpy" if sums.wide(X) else ""
        with one_thread(busy if max(sizes) >= 800 else ""), np.errstate(all="ignore"):
            quick = self.kernel_ = choose_kernel(self, X, weights)
            if self.kernel_ is not None and not small:
                quick = sums.quick_form(self.kernel_, take(X, np.flatnonzero(weights)))
            prepared = sums.prepared(quick, X, rows := np.arange(X.shape[0]))
            with watched(slow, len(sizes)) as progress:
                if len(sizes) > 1 and not small and getattr(self.kernel_, "_always_valid", False):
                    # Each row serves in many pairs, so costly kernel values are computed once.
                    whole = Gram(*prepared, rows, True, self.cache_size * 2**20).held
                    prepared = prepared if whole is None else (sums.Table(whole), rows)
                yield Task(self, X, small, quick, prepared, progress)

    def _starts(self, similar: Self | None, sizes: list[int]) -> list[Vector | None]:
        """Return a similar model's coefficients for machines with these many rows."""
        if similar is None:
            return [None] * len(sizes)
        if not (isinstance(similar, type(self)) and hasattr(similar, "_machines")):
            raise ValueError("start must be a fitted model of this kind.")
        starts: list[Vector | None] = [np.zeros(size) for size in sizes]
        for k, (last, size) in enumerate(zip(similar._machines, sizes, strict=False)):
            follow = last.bound.any() and np.isfinite(self.C)  # A bound one stays so.
            if len(last.c) == size:
                starts[k] = last.c * (self.C / similar.C if follow else 1.0)
        return starts

    def _publish(self, machine: Machine, order: Rows) -> None:
        """Set the attributes of a single machine, with its support vectors in this order."""
        self._machines: list[Machine] = [machine]
        used = machine.c != 0
        self.support_ = machine.rows[used][order].astype(np.int32)
        self._vectors, self.dual_coef_ = machine.points[order], machine.c[used][None, order]
        self.intercept_, self.margin_ = np.array([machine.intercept]), machine.margin
        self.certificate_ = machine.certificate
        self.fit_status_ = int(not machine.certificate.converged)

    @cached_property
    def support_vectors_(self) -> Points:
        """The rows `support_` of X. They are sparse only if X was, and was large."""
        if self.kernel_ is None:
            return np.empty((0, 0))
        own = callable(self.kernel) and self.kernel_._takes_text
        small = sparse.issparse(self._vectors) and np.prod(self.shape_fit_) <= DENSE_ENTRIES
        return dense(self._vectors) if small and not own else self._vectors

    @property
    def slack_(self) -> Vector:
        """ξ for each training row: how far it falls short of its margin, or outside its tube."""
        return self._spread(machine_of(self).slack)

    @property
    def coef_(self) -> Matrix:
        """w, a row for each machine. Only the linear kernel has one in the space of X."""
        check_is_fitted(self)
        if not isinstance(self.kernel_, kernels.Linear):
            raise AttributeError("coef_ is only available when using a linear kernel.")
        w = np.array([weight_vector(m.points, m.c[m.c != 0]) for m in self._machines])
        w = w if len(w) == 1 else -w
        w.flags.writeable = False  # It is worked out afresh, so an edit would be lost.
        return w

    def _spread(self, values: Vector, elsewhere: float = 0.0) -> Vector:
        """Return one value for every training row, given those of the machine's rows."""
        result = np.full(self.shape_fit_[0], elsewhere)
        result[machine_of(self).rows] = values
        return result

    def _table(self, **columns: Vector) -> pd.DataFrame:
        machine = machine_of(self)
        alpha, C = self._spread(np.abs(machine.c)), self._spread(machine.C)
        role = np.select([C == 0, alpha == 0, alpha < C], ["unused", "none", "free"], "bound")
        given = {"y": machine.y, "f": machine.f, **columns, "slack": machine.slack}
        table = {k: self._spread(v, np.nan if k in ("f", "yf") else 0.0) for k, v in given.items()}
        return pd.DataFrame(table).assign(support=role).rename_axis("row")

    def set_params(self, **params: Any) -> Self:
        """Set arguments. `kernel__gamma` and its like replace a kernel object by a changed copy."""
        inner = {k: params.pop(k) for k in list(params) if k.startswith("kernel__")}
        super().set_params(**params)
        for name, value in inner.items():
            if hasattr(self.kernel, "set_params"):
                super().set_params(**{name: value})
            else:
                self.kernel = kernels.changed(self.kernel, name.split("__")[1:], value)
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {k: v for k, v in vars(self).items() if k not in _ON_DEMAND} | {"_format": _FORMAT}

    def __setstate__(self, state: dict[str, Any]) -> None:
        version = state.pop("_format", 1)
        if version > _FORMAT:
            raise ValueError("This model was saved by a later svmlab. Upgrade svmlab to open it.")
        self.__dict__ = state if version == _FORMAT else legacy.upgraded(state)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = isinstance(self.kernel, str) and self.kernel == "precomputed"
        tags.input_tags.sparse = True
        return tags


def machine_of(model: Estimator) -> Machine:
    """Return the machine of a fitted regressor, or of a classifier of two classes."""
    if len(getattr(model, "_machines", ())) != 1:
        check_is_fitted(model)
        raise AttributeError(
            "With more than two classes, each pair of them has its own multipliers and "
            "slacks: look in model.estimators_[0]."
        )
    return model._machines[0]
