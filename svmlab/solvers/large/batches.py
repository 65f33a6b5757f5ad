"""A short cut for classifiers of up to a few thousand rows, of which one fit may have thousands.

The compiled loop settles such a machine in less time than NumPy's calls take to set it up and check
it. So the machines are stacked, one a row, and those calls are made once for all.
"""

import numpy as np

from svmlab._support.arrays import Matrix, Rows, U
from svmlab.kernels import Linear
from svmlab.solvers.answers import Answers
from svmlab.solvers.finish import has_ties
from svmlab.solvers.large.compiling import compiled_loop
from svmlab.solvers.large.gram import Gram
from svmlab.solvers.large.parts import Parts
from svmlab.solvers.large.quick_forms import QuickRBF
from svmlab.solvers.problem import Problem

_LEVEL = 16 * U  # a slope that is only rounding
_BASE_STEPS = 2000
_STEPS_PER_ROW = 20


def solve_batch(stack: Problem[Gram], rows: Rows) -> Answers:
    """Return the answers to a stack of classifiers. Those that are `finished` seem exact.

    The stack's arrays have a row for each, as does `rows`, which says where its points are in K.
    Shorter ones are followed by entries whose C is zero. K must have `factors`.
    """
    parts = Parts.of(stack, rows, c=np.zeros_like(stack.t), residual=stack.t)
    max_steps = _BASE_STEPS + _STEPS_PER_ROW * rows.shape[1]
    settle_parts = compiled_loop()
    settle_parts(stack.K.factors, parts, _LEVEL, max_steps, and_multiply=True)

    gain, loss = stack.gains(parts.c, stack.t - parts.Kc)
    return Answers(
        c=parts.c,
        Kc=parts.Kc,
        term_sizes=_term_sizes(stack.K, parts),
        b=(gain.max(axis=1) + loss.min(axis=1)) / 2,
        steps=parts.steps,
        finished=(parts.steps < max_steps) & ~has_ties(stack, parts.c),
    )


def _term_sizes(K: Gram, parts: Parts) -> Matrix:
    """Return what `sums.product` would: the terms' sizes, with the kernel's own rounding."""
    if isinstance(K.kernel, QuickRBF):
        return parts.term_sizes * K.kernel.rounding(K.points)[parts.rows]
    if type(K.kernel) is Linear and K.cheap:
        sizes = np.abs(K.points[parts.rows])
        sizes_in_w = np.abs(parts.c)[:, None] @ sizes
        return np.asarray(np.vecdot(sizes, sizes_in_w))
    return parts.term_sizes
