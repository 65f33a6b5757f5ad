"""Endless problems for pencil and paper, with exact answers and their working."""

from collections.abc import Callable

from svmlab.problems.exact import Singular
from svmlab.problems.exam_text import show_for_exam
from svmlab.problems.kinds import (
    broken_kkt,
    distance,
    dual,
    feature_map,
    hard_margin,
    is_kernel,
    leave_one_out,
    nu_bounds,
    predict,
    roc,
    shattering,
    slacks,
    smo_step,
    tube,
)
from svmlab.problems.own import from_data
from svmlab.problems.problem import Problem
from svmlab.problems.seeded_random import Discard, SeededRandom

__all__ = ["KINDS", "Problem", "from_data", "make", "show_for_exam"]

# A seed must give the same problem in every release. So never change what a kind draws, the order
# in which it draws, or which draws it discards.
_MAKERS: dict[str, Callable[[SeededRandom], Problem]] = {
    "distance": distance.make,
    "hard_margin": hard_margin.make,
    "broken_kkt": broken_kkt.make,
    "dual": dual.make,
    "slacks": slacks.make,
    "feature_map": feature_map.make,
    "predict": predict.make,
    "is_kernel": is_kernel.make,
    "tube": tube.make,
    "leave_one_out": leave_one_out.make,
    "smo_step": smo_step.make,
    "shattering": shattering.make,
    "roc": roc.make,
    "nu_bounds": nu_bounds.make,
}
KINDS = tuple(_MAKERS)


def make(kind: str, seed: str | float = 0) -> Problem:
    """Return a problem of one of the `KINDS`. The seed is any text or number, such as an ID.

    The same seed gives the same problem everywhere. A whole number and its digits are one seed.

    Examples
    --------
    >>> problem = make("hard_margin", seed="s1234567")
    >>> problem.X.shape, list(problem.answer)
    ((6, 2), ['w', 'b', 'alpha'])
    >>> feedback = problem.check(b=problem.answer["b"])
    ○ w is waiting for you.
    ✓ b is right.
    ○ alpha is waiting for you.
    """
    if kind not in KINDS:
        raise ValueError(f"There is no kind {kind!r}. The kinds are: {', '.join(KINDS)}.")
    random = SeededRandom(kind, seed)
    while True:
        try:
            return _MAKERS[kind](random)
        except (Discard, Singular):
            continue
