"""Turn what a caller passes into arrays, or say which row and column is at fault."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.exceptions import DataConversionWarning
from sklearn.utils.validation import check_array, column_or_1d, validate_data

from svmlab.arrays import Labels, Points, Vector, is_text
from svmlab.blame import warn

_DENSE_ENTRIES = 20_000_000  # Smaller sparse input is made dense, where offsets can be removed.


def read_points(model: BaseEstimator, X: Any, *, reset: bool, own_kernel: bool) -> Points:
    """Return X as finite float64. A string kernel, or the caller's own, also gets strings."""
    if own_kernel and is_text(X):
        return np.array(list(X), dtype=object)
    names = list(getattr(X, "columns", []))
    plain = type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size > 0
    if plain and reset and np.isfinite(X).all():
        model.n_features_in_ = X.shape[1]  # The general route would double a live figure's refit.
        return X
    try:
        points = validate_data(
            model, X, reset=reset, accept_sparse="csr", dtype=np.float64, ensure_all_finite=False
        )
    except (TypeError, ValueError) as error:
        _find_non_number(X, names, error)
        raise
    if not np.isfinite(points.data if sparse.issparse(points) else points).all():
        entries = sparse.coo_array(points)
        first = np.flatnonzero(~np.isfinite(entries.data))[0]
        raise ValueError(
            f"X contains {_non_finite(entries.data[first])} at "
            f"{_cell(entries.row[first], entries.col[first], names)}. "
            "Every value must be finite: drop that row, or fill the value in."
        )
    if sparse.issparse(points) and not own_kernel and np.prod(points.shape) <= _DENSE_ENTRIES:
        return points.toarray()
    return points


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
