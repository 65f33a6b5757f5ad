"""A typical wrong answer to each exercise, and words from the hint that it must get."""

from itertools import product
from math import comb, factorial

import numpy as np
from numpy.linalg import norm

from svmlab import SVC, SVR
from svmlab.formulations import solve_qp


def dual(X, y, C):
    G, h = np.vstack([-np.eye(len(y)), np.eye(len(y))]), np.r_[0 * C, C]
    return solve_qp(np.outer(y, y) * (X @ X.T), -np.ones(len(y)), G, h, A=y, a=0)


def tight_rows(X, y):
    f = SVC(kernel="linear", C=np.inf).fit(X, y).decision_function(X)
    return np.flatnonzero(y * f < 1 + 1e-6)


def lowest_error(train, held, Cs, epsilons):
    def error(pair):
        model = SVR(C=pair[0], epsilon=pair[1], gamma=0.5).fit(*train)
        return np.mean(abs(held[1] - model.predict(held[0])))

    return min(product(Cs, epsilons), key=error)


def unclipped(K, y, alpha, C, i, j):
    r = y - K @ (alpha * y)
    s = (r[i] - r[j]) / (K[i, i] + K[j, j] - 2 * K[i, j])
    return alpha[i] + y[i] * s, alpha[j] - y[j] * s


WRONG = {
    "count_outside": (lambda y, f, e: np.count_nonzero(y > f + e), "below as well as above"),
    "level_tube": (lambda y: (np.mean(y), max(abs(y - np.mean(y)))), "about the mean"),
    "signed_distance": (lambda X, w, b: [x @ w + b for x in X], "only after dividing"),
    "line_margin": (lambda X, y, w, b: abs(X @ w + b).min() / norm(w), "hides a point"),
    "canonical": (lambda X, y, w, b: (w / norm(w), b / norm(w)), "That makes ‖w‖ = 1"),
    "best_shift": (lambda X, y, w: -(X[y > 0].mean(0) + X[y < 0].mean(0)) @ w / 2, "means"),
    "shortest_move": (
        lambda X, y, w, b: (i := np.argmin(abs(X @ w + b)), -(X[i] @ w + b) * w / norm(w)),
        "appears twice",
    ),
    "unit_form": (lambda w, b: [w / norm(w), b, 1 / norm(w)], "bias is rescaled"),
    "anchored_qp": (
        lambda X, y, a: (np.eye(len(a)), 0 * a, y[:, None] * (X - a), np.ones(len(y))),
        "change sign",
    ),
    "smallest_subset": (tight_rows, "2 are enough"),
    "halving_point": (lambda X, y: X[y > 0].mean(axis=0), "half their distance"),
    "nearest_feasible": (
        lambda p, a, c: (p + (t := (c - a @ p) / norm(a) ** 2) * a, t),
        "cannot be negative",
    ),
    "lagrangian": (lambda X, y, w, b, a: w @ w / 2 + sum(a * (y * (X @ w + b) - 1)), "subtracted"),
    "recover_line": (lambda X, y, a: (X.T @ (a * y), np.mean(y - X @ X.T @ (a * y))), "α > 0"),
    "violated": (lambda X, y, w, b, a: "none" if all(a > 0) else "dual", "α ≥ 0"),
    "dual_value": (lambda K, y, a: a @ (np.outer(y, y) * K) @ a / 2 - sum(a), "maximised"),
    "bracket": (
        lambda X, y, a: (sum(a) - norm(X.T @ (a * y)) ** 2 / 2, norm(X.T @ (a * y)) ** 2 / 2),
        "only for a feasible w",
    ),
    "best_multiple": (lambda X, y, a: sum(a) / (2 * norm(X.T @ (a * y)) ** 2), "no 2 is left"),
    "dual_through_origin": (
        lambda X, y: dual(X, y, np.full(len(y), 1e3)),
        "Which unknown",
    ),
    "distance_to_hull": (lambda P, x: min(norm(p - x) for p in P), "nearest corner"),
    "hull_points": (lambda X, y, b: [(b * y)[y == s] @ X[y == s] for s in (1, -1)], "label's sign"),
    "alpha_from_beta": (lambda X, y, b: b / (norm(X.T @ (b * y)) / 2) ** 2, "twice too large"),
    "common_point": (lambda X, y: X[y < 0][0], "outside the positive hull"),
    "hinge_objective": (
        lambda X, y, w, b, C: norm(w) ** 2 + C * sum(np.clip(1 - y * (X @ w + b), 0, None)),
        "Without the half",
    ),
    "regimes": (
        lambda a, s, C: ["none" if v == 0 else "free" if v < C else "wrong" for v in a],
        "only if its y f is negative",
    ),
    "intercept": (lambda X, y, a, C: np.mean((y - X @ X.T @ (a * y))[a > 0]), "α = C are in your"),
    "unequal_costs": (
        lambda X, y, a, b: (dual(X, y, np.where(y < 0, a, b)) * y) @ X,
        "swapped",
    ),
    "impossible_labels": (lambda X: np.sign(X[:, 0] - X[:, 0].mean()), "two hulls"),
    "subset_kernel": (lambda x, v: (1 + x @ v) ** len(x), "higher powers"),
    "representer_weights": (lambda F, w: F @ w, "Solve Kc"),
    "best_offset": (lambda X, y, w, e: np.mean(y - X @ w), "points above the tube"),
    "squared_slack_fit": (
        lambda K, y, C: (np.linalg.inv(K + np.eye(len(y)) / C) @ y, 0),
        "b is an unknown too",
    ),
    "ring_features": (lambda X: X**2, "linear terms too"),
    "lifted_bias": (lambda F, y, a: (F.T @ (a * y))[0], "It is not b"),
    "solve_all_tight": (lambda K, y: (y * np.linalg.solve(K, y), 0.0), "the shortcut again"),
    "chance_separable": (
        lambda N, d: sum(comb(N - 1, k) for k in range(d)) / 2 ** (N - 1),
        "m = d + 1",
    ),
    "kernel_decision": (lambda k, X, y, a, b, new: (a * y) @ k(X, new), "keeps b"),
    "cubic_features": (
        lambda X: [[a**3, 3 * a * a * b, 3 * a * b * b, b**3] for a, b in X],
        "use √3",
    ),
    "feature_distance": (lambda k, x, v: k(x, x) + k(v, v) - 2 * k(v, x), "squared distance"),
    "features_from_gram": (lambda K: np.linalg.eigh(K)[1] * np.linalg.eigh(K)[0], "the root of"),
    "rbf_series": (
        lambda x, v, g, p: sum((2 * g * x @ v) ** i / factorial(i) for i in range(p + 1)),
        "Now divide",
    ),
    "tanh_counterexample": (lambda gamma, theta: [1, 2], "Make x smaller"),
    "tube_objective": (
        lambda X, y, w, b, C, e: w @ w / 2 + C * sum(np.clip(abs(y - X @ w + b) - e, 0, None)),
        "all of f is subtracted",
    ),
    "hard_tube_qp": (
        lambda X, y, e: (
            np.diag([1, 0]),
            [0, 0],
            np.c_[np.r_[-X, X], np.ones(12)],
            np.r_[e - y, e + y],
        ),
        "have a minus sign",
    ),
    "thinnest_tube": (
        lambda X, y: max(abs(y - np.polyval(np.polyfit(X[:, 0], y, 1), X[:, 0]))),
        "Least squares",
    ),
    "tube_dual_value": (
        lambda K, y, a, s, e: (y - e - K @ (a - s) / 2) @ (a - s),
        "the sum α + α*",
    ),
    "rbf_table": (lambda A, B, gamma: np.exp(-gamma * ((A - B[:, None]) ** 2).sum(2)), "for A"),
    "tube_machine": (lambda K, y, C, e: (np.zeros(len(y)), 0.0), "as solve_tube does"),
    "lost_force": (lambda K, y, c, C, e: (1.0, y[1] - 1.5), "not on f itself"),
    "sparsest_good": (lowest_error, "nearly as good"),
    "pair_update": (unclipped, "leaves the box"),
    "smo": (lambda K, y, C, tol: (np.zeros(len(y)), 0.0), "can still improve"),
    "chunking": (lambda fit, X, y, size: fit(X[:size], y[:size]).support_, "recheck"),
    "shattering_margin": (lambda P: 1.5, "whole band"),
    "leave_one_out": (lambda fit, X, y: len(fit(X, y).support_) / len(y), "That is the bound"),
    "bayes_rule": (
        lambda X, m, s, p: np.argmin(np.linalg.norm(X[:, None] - m, axis=2) / s, axis=1),
        "also lower",
    ),
    "repaired": (lambda X, y, new: SVC().fit(X, y).predict(new), "Nothing was scaled"),
    "fold_errors": (lambda X, y, fold, Cs: np.full(len(Cs), 0.95), "Count mistakes"),
    "scaled_threshold": (lambda f, y: f[y > 0].std() - 1, "larger part"),
    "turned_support": (lambda X, y, a: (np.vstack([X, X]), np.r_[y, y]), "has α = 0"),
    "reduced_weights": (lambda kernel, X, c, Z: kernel(Z, X) @ c, "which overlap"),
    "hardest_points": (lambda k: (np.ones((k, 1)), np.ones(k)), "makes 1 of the 2"),
    "elect": (lambda F: np.argmax(np.sign(F).sum(axis=1)), "tie to the first"),
    "area_by_pairs": (lambda f, t: np.mean([a > b for a in f[t] for b in f[~t]]), "as a half"),
    "cheapest_threshold": (lambda f, truth, miss, alarm: 0, "is possible"),
    "new_clinic": (lambda p, old, new: p / old * new, "the odds that are multiplied"),
    "matching_nu": (lambda alpha, C: sum(alpha) / len(alpha), "divide by C"),
    "parting_nu": (lambda X, y: 1.0, "stops being feasible"),
    "smallest_radius": (lambda K: 9.0, "square root"),
    "on_every_margin": (lambda X, y: np.linalg.inv(X @ X.T) @ y, "Now form w"),
    "squared_step": (lambda w, x, y, a, C: a + (1 - y * w @ x) / (x @ x + 1 / C), "the slope too"),
    "wave_features": (lambda X, o: np.c_[np.sin(X @ o), np.cos(X @ o)], "Rows 0 and 0"),
    "missed_by_landmarks": (lambda k, X, L: 1 - X[:, 0] ** 2, "not for every kernel"),
    "gappy_kernel": (lambda s, t, decay: decay**2, "one factor of decay"),
}
