"""Checks that several test files share. They use the public attributes only."""

import numpy as np
from sklearn.base import is_classifier

from svmlab import SVC

HARD = float("inf")
SOLVERS = {"cvxopt": {"solver": "cvxopt"}, "smo": {"solver": "smo", "tol": 1e-12}}


def f(model, X):
    return model.decision_function(X) if is_classifier(model) else model.predict(X)


def coefficients(model, n):
    c = np.zeros(n)
    c[model.support_] = model.dual_coef_[0]
    return c


def objectives(model, K, y, weights=1.0):
    """Return the primal and the dual value from their definitions, forgiving no rounding."""
    c, K = coefficients(model, len(y)).astype(np.longdouble), K.astype(np.longdouble)
    values = K @ c + model.intercept_[0]
    epsilon = getattr(model, "epsilon", 0.0)
    short = 1 - y * values if isinstance(model, SVC) else np.abs(y - values) - epsilon
    half_norm = c @ K @ c / 2
    primal = half_norm + model.C * np.sum(weights * np.maximum(0, short))
    return float(primal), float(c @ y - epsilon * np.abs(c).sum() - half_norm)
