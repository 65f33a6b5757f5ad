"""Solutions to lesson 3."""

import numpy as np


def lagrangian(X, y, w, b, alpha):
    # A broken constraint has negative room, so subtracting α times the room is a penalty.
    room = y * (X @ w + b) - 1
    return w @ w / 2 - alpha @ room


def recover_line(X, y, alpha):
    # Stationarity gives w. It says nothing of b, but complementary slackness does: a point with
    # α > 0 lies on its margin, where w·x + b = y. The largest α is surely such a point.
    w = (alpha * y) @ X
    i = np.argmax(alpha)
    return w, y[i] - X[i] @ w


def violated(X, y, w, b, alpha):
    room = y * (X @ w + b) - 1
    if room.min() < -1e-9:
        return "primal"
    if alpha.min() < -1e-9:  # Zero is allowed.
        return "dual"
    # Stationarity has two parts: one from w, and one from b.
    if np.abs(w - (alpha * y) @ X).max() > 1e-9 or abs(alpha @ y) > 1e-9:
        return "stationarity"
    if np.abs(alpha * room).max() > 1e-9:
        return "slackness"
    return "none"


def nearest_feasible(p, a, c):
    # L = ½‖z − p‖² − α(a·z − c), so stationarity says z = p + αa. If p is feasible, α = 0 meets
    # every condition. If not, the constraint is active, and a·(p + αa) = c gives a positive α.
    alpha = max(0, (c - a @ p) / (a @ a))
    return p + alpha * a, alpha
