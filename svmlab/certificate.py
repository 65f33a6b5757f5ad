"""Proof that a fitted machine is optimal, from its predictions and coefficients alone.

Any (w, b) bounds the optimum from above, and any feasible α bounds it from below. If the two
bounds meet, both are optimal. One huge term can swamp that gap, so the optimality conditions are
checked row by row as well, in the units of f. Nothing here is shared with the solvers, so their
mistakes show.
"""

from dataclasses import dataclass

import numpy as np

from svmlab.arrays import Mask, Matrix, U, Vector

__all__ = ["Certificate"]

MAX_GAP = 1e-8
MAX_ROUNDING = 1e-6


@dataclass(frozen=True, repr=False)
class Certificate:
    """How close a fitted machine is to the optimum.

    Attributes
    ----------
    primal : ½‖w‖² + CΣξ, an upper bound on the optimum.
    dual : Q(α), a lower bound.
    gap : (primal − dual) / primal.
    violation : the worst breach of a constraint, relative to its scale.
    rounding : float64's error in f, relative to the targets' range, or in the objective if larger.
    slope : how far f is from meeting the optimality conditions, in its own units: the worst miss
        from above plus the worst from below. It is what `tol` limits.
    tol : the slope that was asked for, or None if the fit was to be exact.
    b_unique : whether only one intercept is optimal.
    b_interval : the lowest and highest optimal intercept.
    scale : the range of f, or of the ordinary targets if that is less. It sets a negligible slope.
    """

    primal: float
    dual: float
    gap: float
    violation: float
    rounding: float
    slope: float
    tol: float | None
    b_unique: bool
    b_interval: tuple[float, float]
    scale: float = np.inf

    @property
    def exact(self) -> bool:
        """Whether the slope, the gap, the violation and the rounding are all negligible."""
        optimal = self.slope <= MAX_GAP * self.scale and self.gap <= MAX_GAP
        return optimal and self.violation <= MAX_GAP and self.rounding <= MAX_ROUNDING

    @property
    def converged(self) -> bool:
        """Whether the fit is exact, or else within `tol` where there is one."""
        if self.exact or self.tol is None:
            return self.exact
        feasible = self.violation <= max(MAX_GAP, self.tol)
        return feasible and self.slope <= self.tol and self.rounding <= MAX_ROUNDING

    def __repr__(self) -> str:
        low, high = self.b_interval
        intercept = "" if self.b_unique else f", b is the middle of [{low:.6g}, {high:.6g}]"
        within = f" to tol={self.tol:g}" if self.converged and not self.exact else ""
        level = ", a constant: all targets are within epsilon" * (self.primal == self.scale == 0)
        return (
            f"Certificate(primal={self.primal:.6g}, dual={self.dual:.6g}, "
            f"gap {format_gap(self.gap)}, converged={self.converged}{within}{intercept}{level})"
        )


def format_gap(gap: float) -> str:
    """Return "< 1e-10" for a gap that is only rounding, which differs between machines."""
    return "< 1e-10" if gap < 1e-10 else f"= {gap:.1e}"


def typical_range(y: Vector) -> float:
    """Return the range of the targets, as it would be without a few wild ones."""
    y = np.sort(y)
    away = np.abs(y - y[len(y) // 2])
    away = np.sort(away[away > 0])
    return float(min(y[-1] - y[0], 20 * away[(len(away) - 1) // 2])) if len(away) else 1.0


def certify(
    epsilon: float | None, tol: float | None, *stack: Matrix
) -> tuple[list[Certificate], Matrix]:
    """Return the certificates of some machines f = Kc + b, and their slacks.

    Each array of the stack has a row for each machine; a regressor comes alone. c is yα for a
    classifier (`epsilon` is None), and α − α* for a regressor. `terms` is the sum of the absolute
    terms in each Kc. `intercept` is b as published, in the caller's coordinates.
    """
    y, c, C, Kc, terms, b, intercept = stack
    used, support, alpha = C > 0, c != 0, np.abs(c)
    residual = (y - b[:, None]) - Kc
    span, offset = 2.0, y
    if epsilon is not None:
        span, offset = typical_range(y[used]), y - np.median(y[used])
    # A wild target may have a wild error, but no other may.
    reach = np.maximum(span, np.maximum(np.abs(residual), np.abs(offset)))
    # A shortfall within the rounding of f is no shortfall. Otherwise a large C would magnify it.
    noise = 8 * U * (terms + _most(terms, support)[:, None])
    last_digit = 4 * U * (np.abs(b)[:, None] + np.abs(y))
    noise = np.minimum(noise, MAX_ROUNDING * reach) + last_digit

    # How far each point falls short of where it should be: from below, and from above.
    below, above = residual - (epsilon or 0.0), -residual - (epsilon or 0.0)
    below[np.abs(below) <= noise] = above[np.abs(above) <= noise] = 0.0
    if epsilon is None:  # A class has a margin on one side only.
        below[y <= 0] = above[y >= 0] = -np.inf
    slack = np.maximum(0.0, np.maximum(below, above))

    hard, total = np.isinf(C), alpha.sum(axis=1)
    penalty, norm_squared = np.where(hard, 0.0, C) * slack, np.maximum(0.0, np.vecdot(c, Kc))
    primal = norm_squared / 2 + penalty.sum(axis=1)
    dual = np.vecdot(c, offset) - (epsilon or 0.0) * total - norm_squared / 2
    # primal − dual, rearranged as one term a row, so that no two large totals are subtracted.
    shortfall = np.where(c > 0, below, np.where(c < 0, above, 0.0))
    difference = np.abs(penalty - alpha * shortfall).sum(axis=1)
    size = np.max([primal, np.abs(dual), difference], axis=0, initial=1e-300)

    imbalance = (np.abs(c.sum(axis=1)) - 64 * U * total) / -_most(-alpha, support, -np.inf)
    excess = np.divide(alpha, C, out=np.zeros_like(C), where=used) - 1
    violation = np.max([_most(slack / reach, hard), _most(excess, used), imbalance], axis=0)
    lost = (np.abs(primal - dual) - difference - np.vecdot(alpha, last_digit)) / size
    rounding = np.maximum(8 * U * _most(terms / reach, used), lost)
    # b may fall until a point that has room to pull falls short, or one that pulls need not.
    fall = -np.maximum(_most(below, alpha < C, -np.inf), _most(-above, c < 0, -np.inf))
    rise = -np.maximum(_most(above, alpha < C, -np.inf), _most(-below, c > 0, -np.inf))
    slope, play = np.maximum(0.0, -fall) + np.maximum(0.0, -rise), (fall > 0) & (rise > 0)
    low, high = intercept - np.where(play, fall, 0.0), intercept + np.where(play, rise, 0.0)
    scale = np.minimum(span, _most(Kc, used, -np.inf) + _most(-Kc, used, -np.inf))
    table = np.array(
        [primal, dual, difference / size, violation, rounding, slope, low, high, scale]
    )
    return [
        Certificate(*row[:6], tol, not loose, (row[6], row[7]), row[8])  # type: ignore[call-arg]
        for row, loose in zip((table + 0.0).T.tolist(), play, strict=True)
    ], slack


def _most(values: Matrix, among: Mask, of_none: float = 0.0) -> Vector:
    return np.asarray(np.where(among, values, of_none).max(axis=1))
