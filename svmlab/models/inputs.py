"""Turn what a caller passes into arrays, or say which row and column is at fault."""

from collections.abc import Sized
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.exceptions import DataConversionWarning
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from svmlab.arrays import Labels, Points, Vector, is_text
from svmlab.blame import warn
from svmlab.kernels import as_kernel

DENSE_ENTRIES = 20_000_000  # Up to here, sparse input may be made dense.


def read_points(model: Any, X: Any, *, reset: bool = False) -> Points:
    """Return X as finite float64. A string kernel, or the caller's own, also gets other objects."""
    if not reset:
        check_is_fitted(model)
    kernel = as_kernel(model.kernel) if callable(getattr(model, "kernel", None)) else None
    own = kernel is not None and kernel._takes_text
    if own and (_holds_objects(X) if reset else len(model.shape_fit_) == 1):
        if isinstance(X, str) or not isinstance(X, Sized):
            raise ValueError(f"X must be a list of items, as it was in fit; got {X!r}.")
        return np.fromiter(X, dtype=object, count=len(X))  # type: ignore[call-overload]
    names = list(getattr(X, "columns", []))
    plain = type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size > 0
    known = getattr(model, "n_features_in_", None) if plain and not reset else None
    fits = reset or (known and known == X.shape[1] and not hasattr(model, "feature_names_in_"))
    if plain and fits and np.isfinite(X).all():
        model.n_features_in_ = X.shape[1]  # The general route would double a live figure's refit.
        return X
    try:
        points = validate_data(
            model, X, reset=reset, accept_sparse="csr", dtype=np.float64, ensure_all_finite=False
        )
    except (TypeError, ValueError) as error:
        _find_non_number(X, names, error)
        shape = np.shape(X) if hasattr(X, "shape") else np.array(X, dtype=object).shape
        if len(shape) == 1 and not any(isinstance(item, str | Sized) for item in X):
            raise ValueError(
                f"Expected 2D array, with one row for each point, but X has shape ({len(X)},). "
                f"Reshape your data: to ({len(X)}, 1) if it is one feature, by X.reshape(-1, 1), "
                f"or to (1, {len(X)}) if it is one point, by [X]."
            ) from None
        if not reset and model.kernel_ is None and shape[1:] != (n := model.n_features_in_,):
            raise ValueError(
                f"{error} A precomputed kernel needs the shape (new points, {n}): the kernel's "
                f"values between each new point and all {n} training points."
            ) from None
        raise
    if not np.isfinite(points.data if sparse.issparse(points) else points).all():
        entries = sparse.coo_array(points)
        first = np.flatnonzero(~np.isfinite(entries.data))[0]
        raise ValueError(
            f"X contains {_non_finite(entries.data[first])} at "
            f"{_cell(entries.row[first], entries.col[first], names)}. "
            "Every value must be finite: drop that row, or fill the value in."
        )
    if not sparse.issparse(points):
        return points
    size, foreign = np.prod(points.shape), kernel is not None and not kernel._always_valid
    if not own and size <= DENSE_ENTRIES and (foreign or size <= 5 * points.nnz):
        return points.toarray()
    points = points.copy()  # SciPy sorts indices in place, and they are the caller's.
    points.sum_duplicates()
    return points


def require_training_data(model: Any, shape: tuple[int, ...]) -> None:
    """Raise unless this is the shape of the X that the model was fitted to."""
    if shape != model.shape_fit_:
        raise ValueError(
            f"The model was fitted to data of shape {model.shape_fit_}, but X has shape "
            f"{shape}. Pass the training data, whose rows the support vectors refer to."
        )


def _holds_objects(X: Any) -> bool:
    """Whether X is a sequence of things other than numbers, or equally long rows of them."""
    if not (isinstance(X, list | tuple) or getattr(X, "ndim", None) == 1):
        return False
    try:
        np.array(list(X), dtype=np.float64)
    except (TypeError, ValueError):
        return True
    return is_text(X)


def read_labels(model: BaseEstimator, y: Any, n_rows: int) -> Labels:
    """Return y as one value for each row, with none missing."""
    if y is None:
        raise ValueError(
            f"{type(model).__name__} requires y to be passed, but the target y is None."
        )
    # NumPy would turn a NaN among strings into the label "nan".
    _refuse_missing("y", np.asarray(y, dtype=object if isinstance(y, list | tuple) else None))
    y = y.to_numpy() if isinstance(y, pd.Series) else y  # Keeps pandas' own booleans boolean.
    plain = type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind != "c"
    if not plain and np.asarray(y).shape[1:] == (1,):
        message = "A column-vector y was passed when a 1d array was expected. Pass np.ravel(y)."
        warn(message, DataConversionWarning)
    return _one_a_row("y", y if plain else column_or_1d(y), n_rows)


def read_numbers(name: str, values: Labels) -> Vector:
    """Return a column as finite float64."""
    try:
        numbers: Vector = check_array(
            values, ensure_2d=False, dtype=np.float64, ensure_all_finite=False, copy=True
        )
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers: {error}") from None
    _refuse_missing(name, numbers)
    if (size := np.abs(numbers)).max() > 1e100:
        raise ValueError(
            f"{name} is too large to square in float64: {size.max():.3g} at row {size.argmax()}. "
            "Use larger units."
        )
    return numbers


def read_weights(sample_weight: Any, n_rows: int) -> Vector:
    """Return one weight for each row: non-negative, and not all zero."""
    if sample_weight is None:
        return np.ones(n_rows)
    given = np.asarray(sample_weight)
    column = np.full(n_rows, given) if given.ndim == 0 else given
    weights = read_numbers("sample_weight", _one_a_row("sample_weight", column, n_rows))
    if weights.min() < 0:
        row = weights.argmin()
        raise ValueError(f"sample_weight is negative ({weights[row]:g}) at row {row}.")
    if not weights.any():
        raise ValueError("Every sample_weight is zero, so there is nothing to fit.")
    return weights


def _one_a_row(name: str, values: Labels, n_rows: int) -> Labels:
    if values.shape != (n_rows,):
        raise ValueError(
            f"Found inconsistent numbers of samples: X has {n_rows} rows, but {name} has shape "
            f"{values.shape}. It needs one value for each row."
        )
    return values


def _refuse_missing(name: str, values: Labels) -> None:
    values = np.atleast_1d(values)
    bad = np.asarray(pd.isna(values) | (np.isinf(values) if values.dtype.kind == "f" else False))
    if values.dtype == object:
        bad[~bad] = (values[~bad] == np.inf) | (values[~bad] == -np.inf)
    if bad.any():
        raise ValueError(
            f"{name} contains {_non_finite(values[bad][0])} at row {np.argwhere(bad)[0, 0]}. "
            "Every value must be present and finite: drop that row."
        )


def _find_non_number(X: Any, names: list[Any], error: Exception) -> None:
    """Raise with the position of the first text, date or missing entry in X, if it has one."""
    table = np.asarray(X, dtype=object)
    if table.ndim != 2:
        return
    for (row, column), value in np.ndenumerate(table):
        if isinstance(value, str | pd.Timestamp) or value is pd.NA:
            try:
                float(value)
            except (TypeError, ValueError):
                raise ValueError(
                    f"X contains {value!r} at {_cell(row, column, names)}, which is not a number. "
                    "Drop that row or column, or encode the column as numbers."
                ) from error


def _non_finite(value: Any) -> str:
    return "NaN (a missing value)" if pd.isna(value) else "infinity"


def _cell(row: int, column: int, names: list[Any]) -> str:
    return f"row {row}, column {column}" + (f" ({names[column]!r})" if names else "")
