"""Two ways to improve a fitted machine: teach it an invariance, or make it quicker to ask."""

import copy
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import ndimage, sparse
from scipy.linalg import solve_triangular
from sklearn.base import clone
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils.validation import check_is_fitted

from svmlab import sums
from svmlab.arrays import Labels, Matrix, Points, Rows, Vector
from svmlab.kernels import Kernel
from svmlab.models import SVC, SVR, one_vs_one
from svmlab.models.inputs import read_labels, read_points, read_weights, require_training_data
from svmlab.models.svc import shaped, winners
from svmlab.pairwise import dense
from svmlab.parameters import require_integer

__all__ = ["ReducedModel", "reduced_set", "shift_images", "virtual_support"]

Model = TypeVar("Model", SVC, SVR)


def shift_images(
    X: ArrayLike, shape: tuple[int, int], right: float = 0.0, down: float = 0.0
) -> Matrix:
    """Return flattened images of this shape, moved by some pixels, with zeros coming in.

    A fraction of a pixel shares each pixel's ink between its neighbours.
    """
    rows = dense(X)
    if rows.ndim != 2 or rows.shape[1] != shape[0] * shape[1]:
        raise ValueError(
            f"Expected one image a row, with {shape[0]} × {shape[1]} columns; got {rows.shape}."
        )
    images = rows.reshape(-1, *shape)
    moved = ndimage.shift(images, (0, down, right), order=1, mode="grid-constant")
    return dense(moved).reshape(rows.shape)


def virtual_support(
    model: Model,
    X: Any,
    y: Any,
    transforms: Iterable[Callable[[Points], Points]],
    sample_weight: Any = None,
) -> Model:
    """Return a new machine, fitted to the model's support vectors and to changed copies of them.

    X, y and the weights are what the model was fitted to. Each transform takes an array of points
    and returns them changed in some way that should not change their targets. The kernel stays
    the same: a γ of "scale" is not worked out afresh, and nor are "balanced" class weights.
    """
    kernel = _kernel_of(model)
    points, rows = read_points(model, X), model.support_
    require_training_data(model, points.shape)
    vectors = model.support_vectors_  # Dense, unless the data are large.
    copies = [vectors]
    for number, transform in enumerate(transforms):
        changed = transform(vectors.copy())
        copies.append(changed if sparse.issparse(changed) else np.asarray(changed, points.dtype))
        if copies[-1].shape != copies[0].shape:
            raise ValueError(
                f"Transform {number} turned shape {copies[0].shape} into {copies[-1].shape}. "
                "It must return one changed point for each point that it is given."
            )
    grown = sparse.vstack(copies) if sparse.issparse(vectors) else np.concatenate(copies)
    if hasattr(model, "feature_names_in_"):
        grown = pd.DataFrame(grown, columns=model.feature_names_in_)

    again: Model = clone(model)
    if isinstance(model.kernel, str):
        again.set_params(gamma=getattr(kernel, "gamma", model.gamma))
    if isinstance(model, SVC) and model.class_weight is not None:
        again.set_params(class_weight=dict(zip(model.classes_, model.class_weight_, strict=True)))
    rows, n = np.tile(rows, len(copies)), points.shape[0]
    return again.fit(grown, read_labels(model, y, n)[rows], read_weights(sample_weight, n)[rows])


@dataclass(frozen=True, eq=False, repr=False)
class ReducedModel:
    """f(x) = Σ βⱼK(zⱼ, x) + b, standing in for a machine with more support vectors.

    Attributes
    ----------
    vectors : the points z.
    weights, intercepts : β and b, with a column or entry for each of the model's machines.
    error : ‖w − w′‖/‖w‖, over all those machines.
    """

    vectors: Points
    weights: Matrix
    intercepts: Vector
    error: float
    _like: SVC | SVR  # for its kernel, its labels and its checks on input

    def decision_function(self, X: Any) -> Matrix:
        """Return what the model's `decision_function` would, or for a regressor its `predict`."""
        f = self._values(X)
        return shaped(self._like, f) if isinstance(self._like, SVC) else f[:, 0]

    def predict(self, X: Any) -> Labels:
        """Return a label, or for a regressor a number, for each row of X."""
        f = self._values(X)
        return winners(self._like, f) if isinstance(self._like, SVC) else f[:, 0]

    def score(self, X: Any, y: Any) -> float:
        """Return the accuracy, or for a regressor R²."""
        measure = accuracy_score if isinstance(self._like, SVC) else r2_score
        return float(measure(y, self.predict(X)))

    def _values(self, X: Any) -> Matrix:
        kernel, points = _kernel_of(self._like), read_points(self._like, X)
        return sums.combine(kernel, points, self.vectors, self.weights) + self.intercepts

    def __repr__(self) -> str:
        return f"ReducedModel({len(self.weights)} vectors, error={self.error:.3f})"


def reduced_set(model: SVC | SVR, size: int) -> ReducedModel:
    """Return a stand-in for the model that keeps at most `size` of its support vectors.

    They are chosen one at a time, each the one that brings w′ = Σβφ(z) nearest to w by itself, and
    β makes w′ the projection of w. With many classes, all the pairs share the same vectors.
    """
    kernel, S = _kernel_of(model), model.support_vectors_
    require_integer("size", size, at_least=1)
    c = model.dual_coef_.T
    if isinstance(model, SVC) and len(model.classes_) > 2:
        c = np.zeros((S.shape[0], len(model.intercept_)))
        for rows, pairs in one_vs_one.by_class(model.n_support_):
            c[np.ix_(rows, pairs)] = model.dual_coef_[:, rows].T
    Kc = sums.combine(kernel, S, S, c)
    chosen, L, along = _choose(kernel, S, Kc, min(size, S.shape[0]))
    beta = solve_triangular(L[chosen].T, along) if len(chosen) else along
    whole = float(np.sum(c * Kc))
    error = np.sqrt(max(0.0, 1 - np.sum(along**2) / whole)) if whole > 0 else 0.0
    # b takes up the average of what is lost, over the support vectors.
    intercepts = model.intercept_ + (Kc - L @ along).sum(axis=0) / max(1, len(Kc))
    return ReducedModel(S[chosen], beta, intercepts, float(error), copy.copy(model))


def _choose(kernel: Kernel, S: Points, Kc: Matrix, size: int) -> tuple[Rows, Matrix, Matrix]:
    """Do Gram–Schmidt in feature space. Return the rows, all rows' coordinates, and w's."""
    n = S.shape[0]
    left = np.array([kernel.gram(S[[i]], S[[i]]).item() for i in range(n)])  # ‖φ‖², unexplained
    floor, dots = 1e-10 * left, Kc.copy()  # `dots` are φ·(w − w′).
    L, along = np.zeros((n, size)), np.zeros((size, Kc.shape[1]))
    chosen: list[int] = []
    while (k := len(chosen)) < size and (usable := left > floor).any():
        gain = np.where(usable, (dots**2).sum(axis=1) / np.where(usable, left, 1.0), -1.0)
        chosen.append(j := int(gain.argmax()))
        L[:, k] = (kernel.gram(S, S[[j]])[:, 0] - L[:, :k] @ L[j, :k]) / np.sqrt(left[j])
        along[k] = dots[j] / np.sqrt(left[j])
        dots -= np.outer(L[:, k], along[k])
        left -= L[:, k] ** 2
    return np.array(chosen, dtype=np.intp), L[:, :k], along[:k]


def _kernel_of(model: SVC | SVR) -> Kernel:
    if not isinstance(model, SVC | SVR):
        raise ValueError(
            f"Expected a fitted svmlab.SVC or SVR; got {type(model).__name__}. From a Pipeline, "
            "pass its last step, pipeline[-1], and transform the data with pipeline[:-1]."
        )
    check_is_fitted(model)
    if model.kernel_ is None:
        raise ValueError("A precomputed kernel has no points to change or choose. Pass a kernel.")
    return model.kernel_
