"""Solutions to lesson 17."""

import numpy as np


def matching_nu(alpha, C):
    # Dividing by CN puts the top of the box at 1/N. The new multipliers add up to ν.
    return alpha.sum() / (C * len(alpha))


def parting_nu(X, y):
    from svmlab.formulations import solve_qp

    # The hulls share a point when some allowed α has w = 0. Make ν = Σα as large as that allows.
    N = len(y)
    A = np.vstack([y, y * X.T])
    G, h = np.vstack([-np.eye(N), np.eye(N)]), np.repeat([0, 1 / N], N)
    return solve_qp(np.zeros((N, N)), -np.ones(N), G, h, A, np.zeros(len(A))).sum()


def smallest_radius(K):
    from svmlab.formulations import solve_qp

    N = len(K)
    alpha = solve_qp(2 * K, -K.diagonal(), -np.eye(N), np.zeros(N), np.ones(N), 1)
    return np.sqrt(alpha @ K.diagonal() - alpha @ K @ alpha)  # The dual's value is R².
