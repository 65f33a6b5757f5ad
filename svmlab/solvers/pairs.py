"""The step that gives SMO its name: optimise two coefficients, and leave the rest alone.

Raise cᵢ by s and lower cⱼ by s, so that Σc stays as it is. The objective then falls by

    s · slope − ½ s² · curvature,    slope = gainᵢ − lossⱼ,    curvature = Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ

So the best s is slope / curvature, cut short if either coefficient meets zero or its bound.
"""

from functools import cache
from math import inf

import numpy as np
from scipy.linalg.blas import daxpy

from svmlab.arrays import U, Vector
from svmlab.solvers.problem import Problem, Solution

_OVERSHOOT = 1.4  # Any factor below 2 still descends. This one saves a third of the steps.


def pair_steps(problem: Problem, start: Vector, tol: float, max_steps: int) -> Solution:
    """Step from a feasible start until no slope exceeds `tol`. K must be an ordinary array."""
    K, n, kink = problem.K, len(start), 2 * problem.epsilon
    gain, loss = problem.gains(start, problem.t - K @ start)
    # Single entries are several times quicker to reach in a list than in an array.
    c, lo, hi = start.tolist(), problem.lo.tolist(), problem.hi.tolist()
    # The small addition gives two equal points some curvature to divide by.
    half = K.diagonal() / 2 + (4 * U * np.abs(K.diagonal()).max() + 1e-200)

    @cache
    def nearness(i: int) -> Vector:
        """Return 1/√(curvature/2) for each partner of i."""
        row: Vector = half - K[i]
        row += half[i]
        return np.reciprocal(np.sqrt(np.abs(row, row), row), row)

    for steps in range(max_steps):
        # i gains most by rising. Its partner promises the largest fall, slope² / curvature.
        i = int(gain.argmax())
        best, near = gain.item(i), nearness(i)
        j = int(daxpy(near, loss * near, n, -best).argmin())  # of (loss − best) · near
        if not (slope := best - loss.item(j)) > tol:
            j = int(loss.argmin())
            if not (slope := best - loss.item(j)) > tol:
                return Solution(np.array(c), best - slope / 2, steps, finished=True)

        top, bottom = 0.0 if c[i] < 0 else hi[i], 0.0 if c[j] > 0 else lo[j]
        s = min(_OVERSHOOT / 2 * slope * near.item(j) ** 2, top - c[i], c[j] - bottom)
        c[i] = top if s == top - c[i] else c[i] + s
        c[j] = bottom if s == c[j] - bottom else c[j] - s

        change = K[i] - K[j]
        daxpy(change, gain, n, -s)  # gain −= s · change, in place
        daxpy(change, loss, n, -s)
        # Each may now go back the way it came. Onwards, it may face its bound, or ε|c|'s kink.
        loss[i], gain[j] = gain[i], loss[j]
        if c[i] == top:
            gain[i] -= inf if top == hi[i] else kink
        if c[j] == bottom:
            loss[j] += inf if bottom == lo[j] else kink
    return Solution(np.array(c), gain.max() / 2 + loss.min() / 2, max_steps, finished=False)
