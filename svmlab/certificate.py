"""Proof that a fitted machine is optimal, from its predictions and coefficients alone.

Any (w, b) bounds the optimum from above, and any feasible α bounds it from below. If the two
bounds meet, both are optimal. Nothing here is shared with the solvers, so their mistakes show.
"""

from dataclasses import dataclass

import numpy as np

from svmlab.arrays import U, Vector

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
    slope : the steepest descent left to any pair of multipliers, which is what `tol` limits.
    tol : the slope that was asked for, or None if the fit was to be exact.
    b_unique : whether only one intercept is optimal.
    b_interval : the lowest and highest optimal intercept.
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

    @property
    def exact(self) -> bool:
        """Whether the gap, the violation and the rounding are all negligible."""
        return self.gap <= MAX_GAP and self.violation <= MAX_GAP and self.rounding <= MAX_ROUNDING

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
        return (
            f"Certificate(primal={self.primal:.6g}, dual={self.dual:.6g}, "
            f"gap {format_gap(self.gap)}, converged={self.converged}{within}{intercept})"
        )


def format_gap(gap: float) -> str:
    """Return "< 1e-10" for a gap that is only rounding, which differs between machines."""
    return "< 1e-10" if gap < 1e-10 else f"= {gap:.1e}"


def certify(
    *,
    y: Vector,
    c: Vector,
    C: Vector,
    epsilon: float | None,
    Kc: Vector,
    terms: Vector,
    b: float,
    intercept: float,
    tol: float | None = None,
) -> tuple[Certificate, Vector]:
    """Return the certificate of f = Kc + b, and each row's slack.

    c is yα for a classifier (`epsilon` is None), and α − α* for a regressor. `terms` is the sum
    of the absolute terms in each Kc. `intercept` is b as published, in the caller's coordinates.
    """
    used = C > 0
    span = float(np.ptp(y[used])) or 1.0
    residual = (y - b) - Kc
    # How far each point falls short of where it should be: from below, and from above.
    if epsilon is None:
        below, above = np.where(y > 0, residual, -np.inf), np.where(y < 0, -residual, -np.inf)
    else:
        below, above = residual - epsilon, -residual - epsilon

    # A shortfall within the rounding of f is no shortfall. Otherwise a large C would magnify it.
    noise = 8 * U * (terms + terms[c != 0].max(initial=0.0))
    last_digit = 4 * U * (abs(b) + np.abs(y))
    noise = np.minimum(noise, MAX_ROUNDING * span) + last_digit
    below, above = (np.where(np.abs(side) <= noise, 0.0, side) for side in (below, above))
    slack = np.maximum(0.0, np.maximum(below, above))

    alpha, hard = np.abs(c), np.isinf(C)
    penalty = np.where(hard, 0.0, C) * slack
    norm_squared = max(0.0, float(c @ Kc))
    primal = norm_squared / 2 + penalty.sum()
    dual = c @ (y - np.median(y[used])) - (epsilon or 0.0) * alpha.sum() - norm_squared / 2
    # primal − dual, rearranged as one term a row, so that no two large totals are subtracted.
    shortfall = np.where(c > 0, below, np.where(c < 0, above, 0.0))
    difference = np.abs(penalty - alpha * shortfall).sum()

    breaches = (
        slack[hard].max(initial=0.0) / span,
        max(abs(c.sum()), (alpha - C).max()) / (alpha.sum() or 1.0),
    )
    # b may rise until it costs more than it saves, and fall likewise.
    fall = np.where(c < 0, above, np.where(c < C, -below, np.inf))[used].min()
    rise = np.where(c > 0, below, np.where(-c < C, -above, np.inf))[used].min()
    unique = not (fall > 0 and rise > 0)
    size = max(primal, abs(dual), difference) or 1.0
    rounding = max(
        (8 * U * terms / np.maximum(span, np.abs(residual)))[used].max(),
        (abs(primal - dual) - difference - alpha @ last_digit) / size,
    )
    certificate = Certificate(
        primal=float(primal),
        dual=float(dual),
        gap=float(difference / size),
        violation=float(max(breaches)),
        rounding=float(rounding),
        slope=max(0.0, -float(fall + rise)),
        tol=tol,
        b_unique=unique,
        b_interval=(intercept,) * 2
        if unique
        else (intercept - float(fall), intercept + float(rise)),
    )
    return certificate, slack
