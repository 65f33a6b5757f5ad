"""Turn a user's own small data set into a problem with a worked solution.

First the problem is solved, in fractions:

reading.py           checks X, y and the model, and makes the `Setup` of training_setup.py
optimum.py           finds the optimum, with the solver in lemke.py, and any other optima
no_solution.py       explains why there is no hard margin or hard tube, if that is so

Then its text is written:

introduction.py      the data and the machine to train
primal_and_dual.py   parts (a) and (b): the primal, the Lagrangian and the dual
active_set.py        part (c): the multipliers, with the notes on special cases from remarks.py
weights_and_bias.py  part (d): w, b and f
kkt_and_gap.py       part (e): the KKT conditions and the duality gap

Those files take their TeX from symbols.py, and their pictures from drawing.py.
"""

from svmlab._support.arrays import Unchecked
from svmlab.models import SVC, SVR
from svmlab.problems.own import (
    active_set,
    kkt_and_gap,
    no_solution,
    primal_and_dual,
    reading,
    weights_and_bias,
)
from svmlab.problems.own.introduction import introduction
from svmlab.problems.own.optimum import find_optimum
from svmlab.problems.problem import Problem


def from_data(X: Unchecked, y: Unchecked, model: SVC | SVR | None = None) -> Problem:
    """Return the problem of training a machine on your own points, with all of its working.

    Parameters
    ----------
    X : up to 12 points, of shape (n, d), or (n,) for one feature. A decimal means what it says,
        so 0.1 is 1/10. A number may also be a Fraction, or text such as "1/3".
    y : shape (n,). Two labels, of which the larger is +1, or the targets of a regression.
    model : an `SVC` or `SVR`, fitted or not, with a linear or polynomial kernel. Only its
        arguments are used. None is the linear hard margin.

    The problem's `answer` has "alpha", or "c" for a regression, then "w" if the kernel is linear,
    and "b". Where several answers are optimal, `check` accepts them all.

    Raises `NotSeparableError` if no hard margin or hard tube exists, and ValueError if the problem
    is not one for pencil and paper.

    Examples
    --------
    >>> problem = from_data([[1, 1], [3, 3], [4, 2.5]], [-1, 1, 1])
    >>> [str(number) for number in problem.answer["w"]], str(problem.answer["b"])
    (['1/2', '1/2'], '-2')
    >>> feedback = problem.check(alpha="1/4, 1/4, 0", w="0.5, 0.5", b=2)
    ✓ alpha is right.
    ✓ w is right.
    ✗ b has the wrong sign.
    """
    setup = reading.read_setup(X, y, model)
    optimum = find_optimum(setup)
    if optimum is None:
        raise no_solution.explain(setup)
    reading.require_short("The answer", [*optimum.c, *optimum.w, optimum.b])
    parts = [
        primal_and_dual.primal_part(setup),
        primal_and_dual.dual_part(setup),
        active_set.part(optimum),
        weights_and_bias.part(optimum),
        kkt_and_gap.part(optimum),
    ]
    return Problem(introduction(setup), parts, setup.X, setup.y, setup.C_and_epsilon)
