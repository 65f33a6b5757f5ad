"""From the `kernel`, `gamma`, `degree` and `coef0` arguments to a kernel object."""

from typing import Any

import numpy as np
from scipy import sparse

from svmlab import kernels
from svmlab.arrays import Points, Vector
from svmlab.blame import warn
from svmlab.parameters import require_choice, require_integer, require_number

KERNEL_NAMES = ("linear", "poly", "rbf", "sigmoid", "precomputed")


def choose_kernel(model: Any, X: Points, weights: Vector) -> kernels.Kernel | None:
    """Return the kernel that the model's arguments describe, or None if X is precomputed."""
    require_integer("degree", model.degree, at_least=0)
    require_number("coef0", model.coef0)
    if isinstance(model.gamma, str):
        require_choice("gamma", model.gamma, ("scale", "auto"), "a number")
    else:
        require_number("gamma", model.gamma, at_least=0)
    if callable(model.kernel):
        return kernels.as_kernel(model.kernel)
    require_choice("kernel", model.kernel, KERNEL_NAMES, "a kernel object or function k(X, Z)")

    if model.kernel == "precomputed":
        if X.shape[0] != X.shape[1]:
            raise ValueError(
                f"A precomputed kernel must be a square matrix; got shape {X.shape}. "
                f"Pass its values for all pairs of training points, of shape {(X.shape[0],) * 2}."
            )
        return None
    if model.kernel == "linear":
        return kernels.Linear()
    gamma = choose_gamma(model.gamma, X, weights)
    if model.kernel == "poly":
        return kernels.Polynomial(model.degree, gamma, model.coef0)
    return kernels.RBF(gamma) if model.kernel == "rbf" else kernels.Sigmoid(gamma, model.coef0)


def choose_gamma(gamma: float | str, X: Points, weights: Vector) -> float:
    """Return γ. As in scikit-learn, "auto" is 1/d and "scale" is 1/(d · variance of all of X)."""
    if not isinstance(gamma, str):
        return float(gamma)
    if gamma == "auto":
        return 1 / int(X.shape[1])
    X, share = X[weights > 0], weights[weights > 0] / weights.sum()
    with np.errstate(all="ignore"):
        if sparse.issparse(X):
            means = share @ X
            within = max(0.0, (share @ X.multiply(X) - means**2).mean())
        else:
            # Measured from the first row, a constant column has a variance of exactly zero.
            shift = share @ (X - X[0])
            means, within = X[0] + shift, (share @ (X - X[0] - shift) ** 2).mean()
        variance = within + (means - means[0]).var()
        value = float(1 / (X.shape[1] * variance)) if X.min() < X.max() else 1.0
    if not 0 < value < np.inf:
        row, column = np.unravel_index(abs(X).argmax(), X.shape)
        raise ValueError(
            f'gamma="scale" overflows float64: the largest entry of X is {X[row, column]:.3g}, '
            f"in column {column}. Scale the features first, with StandardScaler."
        )
    if variance > 200 * within > 0:
        column = np.abs(means).argmax()
        warn(
            f'gamma="scale" gives γ = {value:.2g}, about {variance / within:.1g} times too small: '
            f"it measures the offsets between the columns, and column {column} sits near "
            f"{means[column]:.3g}. Scale the features with StandardScaler, or set gamma yourself."
        )
    return value
