"""The loop of lesson 13, compiled: optimise two coefficients, and leave the rest alone.

Raise cᵢ by s and lower cⱼ by s, so that Σc stays as it is. The objective then falls by

    s · slope − ½ s² · curvature,    slope = gainᵢ − lossⱼ,    curvature = Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ

So the best s is slope / curvature, cut short if either coefficient meets zero or its bound.
Importing this file compiles it, or loads the code that an earlier import left in numba's cache.
"""

import math
from contextlib import suppress
from typing import Any

import numpy as np
from numba import njit
from numba.core import event

from svmlab.arrays import U, Vector
from svmlab.progress import tell

_OVERSHOOT = 1.4  # Any factor below 2 still descends. This one saves a third of the steps.
_ROW = 2**16 - 1  # The last bits of a score, which are given up to hold its row's number.
_LOWEST = -(2**63)
_TAYLOR = tuple(math.log(2) ** k / math.factorial(k) for k in range(12, -1, -1))  # of 2ˣ


@njit(inline="always")
def bits(x: float) -> int:
    """Return x's bits as an integer: for x > 0 it grows nearly as log x, and otherwise is ≤ 0.

    The processor finds the largest of several integers at once, but takes floats one by one.
    """
    return np.float64(x).view(np.int64)  # type: ignore[return-value]


@njit(fastmath={"contract"})
def compute(K: Any, i: int, place: int) -> None:
    """Compute row i of K, and keep it in this place."""
    kept, places, _, left, right, exponential = K
    places[i], row = place, kept[place]
    np.dot(left[i], right, row)
    for k in range(len(row) * exponential):  # A call of exp2 would take one k at a time.
        x = row[k] if row[k] > -600 else -600.0
        whole, power = x + 1.5 * 2**52, 0.0  # Its last bits are the integer nearest to x.
        for term in _TAYLOR:
            power = power * (x - (whole - 1.5 * 2**52)) + term
        row[k] = power * np.int64(bits(whole) + 1023 << 52).view(np.float64)


@njit(nogil=True, fastmath={"contract"})
def pair_steps(
    K: Any,
    c: Vector,
    gain: Vector,
    loss: Vector,
    lo: Vector,
    hi: Vector,
    epsilon: float,
    tol: float,
    max_steps: int,
) -> tuple[int, float]:
    """Change c, gain and loss in place until the slope is `tol`. Return the steps and the slope."""
    kept, places, diagonal = K[:3]
    n_kept, floor = 0, 1e-200  # Even two equal points need a curvature to divide by.
    Ki, Kj, s, b, steps = diagonal, diagonal, 0.0, -np.inf, 0
    for k in range(len(c)):
        n_kept, floor = max(n_kept, places[k] + 1), max(floor, 4 * U * abs(diagonal[k]))
        b = max(b, gain[k])
    while True:
        # Two rows of K bring every residual up to date. Measured from b, they keep their digits.
        most = _LOWEST
        for k in range(len(c)):
            change = s * (Ki[k] - Kj[k]) + b
            gain[k] -= change
            loss[k] -= change
            score = bits(gain[k])
            most = max(most, (score if score >= 0 else _LOWEST - score) & ~_ROW | k)

        # i gains most by rising. Its partner j promises the largest fall, slope² / curvature.
        i, most = most & _ROW, _LOWEST
        if places[i] < 0:
            compute(K, i, n_kept)
            n_kept += 1
        b, Ki, Kii = gain[i], kept[places[i]], diagonal[i]
        for k in range(len(c)):
            curvature = max(bits(Kii + diagonal[k] - 2 * Ki[k]), bits(floor))
            most = max(most, (max(bits(b - loss[k]), 0) - (curvature >> 1)) & ~_ROW | k)
        j = most & _ROW
        if not b - loss[j] > tol or steps == max_steps:
            for k in range(len(c)):  # Only the steepest pair can tell whether we are done.
                j = k if loss[k] < loss[j] else j
            if not b - loss[j] > tol or steps == max_steps:
                return steps, b - loss[j]
        if places[j] < 0:
            compute(K, j, n_kept)
            n_kept += 1

        top, bottom = 0.0 if c[i] < 0 else hi[i], 0.0 if c[j] > 0 else lo[j]
        best = (b - loss[j]) / max(Kii + diagonal[j] - 2 * Ki[j], floor)
        s = min(_OVERSHOOT * best, top - c[i], c[j] - bottom)
        c[i] = top if s == top - c[i] else c[i] + s
        c[j] = bottom if s == c[j] - bottom else c[j] - s
        Kj, steps = kept[places[j]], steps + 1

        # Each may now go back the way it came. Onwards, it may face its bound, or ε|c|'s kink.
        loss[i], gain[j] = gain[i], loss[j]
        if c[i] == top:
            gain[i] = -np.inf if top == hi[i] else gain[i] - 2 * epsilon
        if c[j] == bottom:
            loss[j] = np.inf if bottom == lo[j] else loss[j] + 2 * epsilon


class _Announcer(event.Listener):
    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"] is pair_steps:
            tell("Compiling svmlab's solver for large fits. This takes some seconds, once.")

    def on_end(self, ended: Any) -> None:
        pass


with suppress(RuntimeError):  # Neither the package's folder nor the user's can be written.
    pair_steps.enable_caching()
with event.install_listener("numba:compile", _Announcer()):
    _K = "Tuple((f8[:, ::1], intp[::1], f8[::1], f8[:, ::1], f8[:, ::1], b1))"  # `Gram.on_demand`
    pair_steps.compile(f"({_K}, {'f8[::1], ' * 5} f8, f8, i8)")
