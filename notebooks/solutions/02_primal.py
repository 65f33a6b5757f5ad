"""Solutions to lesson 2."""

import numpy as np


def unit_form(w, b):
    # We defined w = u/Δ and b = c/Δ, and found ‖w‖ = 1/Δ.
    delta = 1 / np.linalg.norm(w)
    return w * delta, b * delta, delta


def origin_qp(X, y):
    # Without b, every unknown is a weight, so P has no zero on its diagonal and G has no column
    # of ones. The constraint y w·x ≥ 1 becomes −y x·w ≤ −1.
    N, d = X.shape
    return np.eye(d), np.zeros(d), -y[:, None] * X, -np.ones(N)


def smallest_subset(X, y):
    from itertools import combinations

    from svmlab import SVC

    def line(rows):  # The lesson's widest_street(X[rows], y[rows]) would do as well.
        model = SVC(kernel="linear", C=np.inf).fit(X[rows], y[rows])
        return np.append(model.coef_, model.intercept_)

    # Keeping all tight points is safe but can be wasteful: of a square's four corners, two that
    # face each other are enough. Trying small subsets first means the first match is a smallest.
    everything = list(range(len(y)))
    for size in range(2, len(y) + 1):
        for rows in map(list, combinations(everything, size)):
            if len(set(y[rows])) == 2 and np.allclose(line(rows), line(everything), atol=1e-3):
                return rows
