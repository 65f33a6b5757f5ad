"""Solutions to lesson 2."""

import numpy as np


def unit_form(w, b):
    # We defined w = u/Δ and b = c/Δ, and found ‖w‖ = 1/Δ.
    delta = 1 / np.linalg.norm(w)
    return w * delta, b * delta, delta


def anchored_qp(X, y, anchor):
    # f(anchor) = 0 gives b = −w·anchor, so f(x) = w·(x − anchor). Every unknown is now a weight:
    # P has no zero on its diagonal, and G no column of ones. Negating turns ≥ 1 into ≤ −1.
    N, d = X.shape
    return np.eye(d), np.zeros(d), -y[:, None] * (X - anchor), -np.ones(N)


def smallest_subset(X, y):
    from itertools import combinations

    from svmlab import SVC

    def line(rows):  # The lesson's widest_margin(X[rows], y[rows]) would do as well.
        model = SVC(kernel="linear", C=np.inf).fit(X[rows], y[rows])
        return np.append(model.coef_, model.intercept_)

    # Keeping every active point is safe but can be wasteful: of a square's four corners, two that
    # face each other are enough. Trying small subsets first means the first match is a smallest.
    everything = list(range(len(y)))
    for size in range(2, len(y) + 1):
        for rows in map(list, combinations(everything, size)):
            if len(set(y[rows])) == 2 and np.allclose(line(rows), line(everything), atol=1e-3):
                return rows


def halving_point(X, y):
    from svmlab import SVC

    model = SVC(kernel="linear", C=np.inf).fit(X, y)  # or the lesson's widest_margin
    w = model.coef_[0]
    # Go a distance Δ = 1/‖w‖ along w from a negative support vector, to the old boundary. The old
    # direction still has an empty band Δ wide. No direction has more, as the two are only Δ apart.
    negatives = X[y < 0]
    return negatives[np.argmax(negatives @ w)] + w / (w @ w)
