"""Fitted machines: boundary, margins and slacks of a classifier; the tube of a regressor."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.path import Path
from scipy.spatial import KDTree
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from svmlab import kernels
from svmlab.arrays import Labels, Matrix, Vector
from svmlab.models import SVC, SVR
from svmlab.models.base import machine_of
from svmlab.models.inputs import read_points, require_training_data
from svmlab.plots import marks
from svmlab.plots.page import axes, frame, view
from svmlab.plots.planes import across, band, clip, corners, explain, points
from svmlab.plots.sample import targets, two_classes

Function = Callable[[Matrix], Vector]

SUPPORT_KEY = {"free": "support, free", "bound": "support, bound", "slack": "slack"}
CLASSIFIER_KEY = {"boundary": "boundary, f = 0", "margin": "margins, f = ±1"} | SUPPORT_KEY
REGRESSOR_KEY = {"target": "data", "boundary": "fit, f(x)", "tube": "tube, f ± ε"} | SUPPORT_KEY
_GRID = np.array([72, 46])  # at a detail of 1, which is for frames in motion


def classifier(model: SVC | Pipeline, X: Any, y: Any, ax: Axes | None = None) -> Axes:
    """Draw a fitted two-class model over the two-column data that it was fitted to.

    A slack segment joins a point to the nearest spot on its own margin. With the linear kernel
    its length is ξ/‖w‖. A Pipeline that ends in an SVC is drawn in the units of X.
    """
    model, f = _unwrap(model, SVC, X)
    sample = two_classes(X, y, model.classes_)
    ax = ax or axes()
    frame(ax, sample.P[sample.y != 0], sample.names, equal=True)
    draw_classifier(ax, model, sample.P, sample.y, f=f)
    explain(ax, sample.key | _drawn(ax, CLASSIFIER_KEY, np.inf == model.C))
    return ax


def surface(f: Function, X: Any, y: Any, ax: Axes | None = None) -> Axes:
    """Draw two classes, with the boundary and margins of any function of an array of points."""
    ax = points(X, y, ax)
    draw_surface(ax, f)
    explain(ax, _drawn(ax, CLASSIFIER_KEY))
    return ax


def regressor(model: SVR | Pipeline, X: Any, y: Any, ax: Axes | None = None) -> Axes:
    """Draw a fitted model and its ε-tube over the one-column data that it was fitted to."""
    model, f = _unwrap(model, SVR, X)
    sample = targets(X, y)
    ax = ax or axes()
    frame(ax, sample.P, sample.names, equal=False)
    draw_regressor(ax, model, sample.P, f)
    explain(ax, _drawn(ax, REGRESSOR_KEY, np.inf == model.C))
    return ax


def draw_classifier(
    ax: Axes, model: SVC, X: Matrix, y: Labels, detail: int = 4, f: Function | None = None
) -> None:
    """Add the marks of `classifier`, and nothing else: live figures call this for each frame."""
    short = np.flatnonzero((model.slack_ > 0) & (model.alpha_ > 0))
    if f is None and isinstance(model.kernel_, kernels.Linear) and np.isfinite(model.margin_):
        w = model.coef_[0]
        draw_plane(ax, w, model.intercept_[0])
        ends = X[short] + np.outer(y[short] * model.slack_[short], w / (w @ w))
    else:
        margins = draw_surface(ax, f or machine_of(model), detail)
        ends = X[short].copy()
        for side, curves in margins.items():
            if curves:
                spots, own = np.concatenate(curves), y[short] == side
                ends[own] = spots[KDTree(spots).query(ends[own])[1]]
    marks.strokes(ax, "slack", np.stack([X[short], ends], axis=1), **_thinned(len(short)))
    marks.classes(ax, X, y)
    draw_support(ax, model, X)


def draw_plane(ax: Axes, w: Vector, b: float) -> None:
    """Draw the boundary and margins of f(x) = w·x + b, and tint the two sides."""
    marks.shade(ax, "negative side", clip(corners(ax), -w, -b))
    marks.shade(ax, "positive side", clip(corners(ax), w, b))
    band(ax, w, b, 1 / float(np.linalg.norm(w)))
    marks.mark(ax, "boundary", across(ax, w, b))


def draw_surface(ax: Axes, f: Function, detail: int = 4) -> dict[int, list[Any]]:
    """Draw the boundary and margins of any f, tint its two sides, and return the margins."""
    x1, x2 = np.meshgrid(*map(np.linspace, *view(ax), detail * _GRID))
    values = f(np.column_stack([x1.ravel(), x2.ravel()])).reshape(x1.shape)
    contours: Any = contour_generator(x1, x2, values, fill_type="ChunkCombinedCode")
    # Where w = 0, f is ±1 everywhere, and its contours would trace nothing but rounding.
    varies = np.ptp(values) > 1e-9
    zones = {"negative side": (-np.inf, 0.0), "positive side": (0.0, np.inf)}
    for name, limits in (zones | {"band": (-1.0, 1.0)} if varies else zones).items():
        filled = contours.filled(*limits)
        if filled[0][0] is not None:
            marks.shade(ax, name, Path(filled[0][0], filled[1][0]))
    margins = {side: list(contours.lines(side)) if varies else [] for side in (-1, 1)}
    marks.strokes(ax, "margin", margins[-1] + margins[1])
    marks.strokes(ax, "boundary", list(contours.lines(0)))
    return margins


def draw_regressor(ax: Axes, model: SVR, P: Matrix, f: Function | None = None) -> None:
    """Add the marks of `regressor` for the points P = (x, y), and nothing else."""
    x = np.linspace(*ax.get_xlim(), 300)
    curve = np.column_stack([x, (f or machine_of(model))(x[:, None])])
    up = np.array([0, model.epsilon])
    marks.shade(ax, "tube", np.vstack([curve - up, curve[::-1] + up]))
    marks.strokes(ax, "margin", [curve - up, curve + up])
    marks.mark(ax, "boundary", curve)
    short = np.flatnonzero((model.slack_ > 0) & (machine_of(model).c != 0))
    ends = P[short] - np.outer(np.sign(machine_of(model).c[short]) * model.slack_[short], [0, 1])
    marks.strokes(ax, "slack", np.stack([P[short], ends], axis=1), **_thinned(len(short)))
    marks.mark(ax, "target", P, **marks.sized("target", len(P)))
    draw_support(ax, model, P)


def draw_support(ax: Axes, model: SVC | SVR, P: Matrix) -> None:
    """Ring the free support vectors, and box the bound ones."""
    kept = machine_of(model)
    for name, which in ("free", kept.free), ("bound", kept.bound):
        marks.mark(ax, name, P[kept.rows[which]], **marks.sized(name, len(P)))


def _thinned(n_segments: int) -> dict[str, float]:
    return {"lw": 0.7} if n_segments > 40 else {}


def _drawn(ax: Axes, key: dict[str, str], hard: bool = False) -> dict[str, str]:
    names = {artist.get_gid() for artist in ax.get_children()}
    key = key | {"free": "support vector"} if hard else key
    return {name: text for name, text in key.items() if name in names}


def _unwrap(model: Any, kind: Any, X: Any) -> tuple[Any, Function | None]:
    """Return the machine, and its f in the units of X if a Pipeline changes them on the way."""
    before: Any = []
    if isinstance(model, Pipeline):
        before, model = model[:-1], model[-1]
    if not isinstance(model, kind):
        raise ValueError(f"Expected a fitted svmlab.{kind.__name__}; got {type(model)}.")
    check_is_fitted(model)
    if model.kernel_ is None:
        raise ValueError("A precomputed kernel has no values between the points, so none to draw.")
    require_training_data(model, np.shape(before.transform(X) if len(before) else X))

    def f(P: Matrix) -> Vector:
        given = pd.DataFrame(P, columns=X.columns) if hasattr(X, "columns") else P
        return machine_of(model)(read_points(model, before.transform(given)))

    return model, f if len(before) else None
