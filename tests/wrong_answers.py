"""A typical wrong answer to each exercise, and words from the hint that it must get."""

import numpy as np
from numpy.linalg import norm

from svmlab import SVC


def tight_rows(X, y):
    f = SVC(kernel="linear", C=np.inf).fit(X, y).decision_function(X)
    return np.flatnonzero(y * f < 1 + 1e-6)


WRONG = {
    "count_outside": (lambda y, f, e: np.count_nonzero(y > f + e), "below as well as above"),
    "signed_distance": (lambda X, w, b: [x @ w + b for x in X], "only after dividing"),
    "line_margin": (lambda X, y, w, b: abs(X @ w + b).min() / norm(w), "hides a point"),
    "canonical": (lambda X, y, w, b: (w / norm(w), b / norm(w)), "That makes ‖w‖ = 1"),
    "best_shift": (lambda X, y, w: -(X[y > 0].mean(0) + X[y < 0].mean(0)) @ w / 2, "means"),
    "unit_form": (lambda w, b: [w / norm(w), b, 1 / norm(w)], "offset is rescaled"),
    "anchored_qp": (
        lambda X, y, a: (np.eye(len(a)), 0 * a, y[:, None] * (X - a), np.ones(len(y))),
        "change sign",
    ),
    "smallest_subset": (tight_rows, "2 are enough"),
}
