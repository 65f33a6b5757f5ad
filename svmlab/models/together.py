"""A short cut for classifiers of a few hundred rows, of which a fit may have thousands.

Pair steps settle such a machine in less time than NumPy's calls take to set it up and check it. So
the machines are stacked, one a row, and those calls are made once for all.
"""

import numpy as np

from svmlab.arrays import Rows, U, Vector
from svmlab.models.machine import Machine, Task, certified, gram_of
from svmlab.solvers import smo
from svmlab.solvers.finish import has_ties
from svmlab.solvers.problem import dual

_MOST_ROWS = 600
_STACKED = 200  # machines

Pair = tuple[Rows, Vector, Vector]  # A machine's rows, their labels of ±1, and their weights.


def try_together(task: Task, pairs: list[Pair]) -> dict[int, Machine]:
    """Return, by their numbers, the machines that this way solves exactly."""
    model, found = task.model, dict[int, Machine]()
    if task.small or model.solver != "auto" or model.verbose or model.max_iter >= 0:
        return {}
    fit = [k for k, (rows, _, w) in enumerate(pairs) if len(rows) <= _MOST_ROWS and w.all()]
    for first in range(0, len(fit), _STACKED):
        found |= _solve(task, {k: pairs[k] for k in fit[first : first + _STACKED]})
        task.progress.done = len(found)
    return found


def _solve(task: Task, pairs: dict[int, Pair]) -> dict[int, Machine]:
    # A machine's rows are followed by empty ones, whose C is zero.
    y, C, c, Kc, terms = np.zeros((5, len(pairs), max(len(pair[0]) for pair in pairs.values())))
    own = [np.s_[k, : len(rows)] for k, (rows, _, _) in enumerate(pairs.values())]
    for at, (_, labels, weights) in zip(own, pairs.values(), strict=True):
        y[at], C[at] = labels, float(task.model.C) * weights
    stack, steps = dual(None, y, C, None), []
    gain, loss = stack.gains(c, y)
    for at, (rows, _, _) in zip(own, pairs.values(), strict=True):
        K, state = gram_of(task, rows, quick=True)[1], (c, gain, loss, stack.lo, stack.hi)
        lazy, limit = K.on_demand(np.arange(len(rows)), True), 2000 + 10 * len(rows)
        steps.append(smo.loop()(lazy, *(array[at] for array in state), 0.0, 16 * U, limit))
        Kc[at], terms[at] = K.product(c[at], np.abs(c[at]))

    gain, loss = stack.gains(c, y - Kc)
    b = (gain.max(axis=1) + loss.min(axis=1)) / 2
    taken, slopes = np.array(steps).T
    members, sound = [pair[0] for pair in pairs.values()], (slopes <= 16 * U) & ~has_ties(stack, c)
    counts = taken.astype(int).tolist()
    machines = certified(task, task.quick, members, counts, None, None, y, c, C, Kc, terms, b)
    found = zip(pairs, machines, sound, strict=True)
    return {k: machine for k, machine, ok in found if ok and machine.certificate.exact}
