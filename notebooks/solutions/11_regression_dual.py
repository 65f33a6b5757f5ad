"""Solutions to lesson 11."""

import numpy as np


def tube_dual_value(K, y, alpha, alpha_star, epsilon):
    # Two terms see only the difference. The ε term sees the sum, and so punishes a pair that
    # pulls both ways at once.
    c = alpha - alpha_star
    return y @ c - epsilon * np.sum(alpha + alpha_star) - c @ K @ c / 2


def lost_force(K, y, c, C, epsilon):
    i = np.flatnonzero((np.abs(c) > 0) & (np.abs(c) < C))[0]  # free; nan fails both tests
    lost = -np.nansum(c)  # The forces add up to zero.
    c = np.where(np.isnan(c), lost, c)
    # A free point pulling up is on the upper edge, y − f = ε. Pulling down, y − f = −ε.
    return lost, y[i] - K[i] @ c - epsilon * np.sign(c[i])


def sparsest_good(train, held, Cs, epsilons):
    from svmlab import SVR

    results = []
    for C in Cs:
        for epsilon in epsilons:
            model = SVR(C=C, epsilon=epsilon, gamma=0.5).fit(*train)
            error = np.abs(model.predict(held[0]) - held[1]).mean()
            results.append((len(model.support_), error, C, epsilon))
    # The limit is known only when every pair has been tried. Tuples compare by their first entry.
    limit = 1.05 * min(error for _, error, _, _ in results)
    return min(result for result in results if result[1] <= limit)[2:]


def squared_slack_fit(K, y, C):
    # L = ½‖w‖² + ½CΣξ² − Σc(ξ − y + w·φ + b). The constraints are equalities, so c has any sign.
    # Stationarity gives w = Σcφ, Σc = 0 and ξ = c/C. Then y − f = ξ reads (K + I/C)c + b = y.
    N = len(y)
    system = np.zeros((N + 1, N + 1))
    system[:N, :N] = K + np.eye(N) / C
    system[:N, N] = system[N, :N] = 1
    answer = np.linalg.solve(system, np.append(y, 0))
    return answer[:N], answer[N]


def tube_machine(K, y, C, epsilon):
    from svmlab.formulations import solve_qp

    # The unknowns are the N values of α, and then the N of α*.
    N = len(y)
    P, q = np.block([[K, -K], [-K, K]]), np.concatenate([epsilon - y, epsilon + y])
    G, h = np.vstack([-np.eye(2 * N), np.eye(2 * N)]), np.repeat([0, C], 2 * N)
    z = solve_qp(P, q, G, h, A=np.repeat([1, -1], N), a=0)
    c = z[:N] - z[N:]
    # With c fixed, the best b has as many points above the tube as below it. Each point changes
    # sides at two values of b, so that is the median of all 2N. It needs no test of which are free.
    r = y - K @ c
    return c, np.median(np.concatenate([r - epsilon, r + epsilon]))
