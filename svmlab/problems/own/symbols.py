"""The symbols of a task, in TeX."""

from collections import Counter
from collections.abc import Sequence

from svmlab.problems.exact import Exact
from svmlab.problems.own.task import Polynomial, Task
from svmlab.problems.writing import X_DOT_V, W, indexed, tex, total

ALPHA = r"\alpha"
TUBE_GAIN = r"\sum_iy_ic_i - \varepsilon\sum_i\lvert c_i\rvert"  # the first two terms of Q


def cited(task: Task, *, hard: str, soft: str, kernel: str, tube: str) -> str:
    """Return the number of the lessons' equation that suits the task, in brackets."""
    if task.is_regression:
        return f"({tube})"
    if not task.is_linear:
        return f"({kernel})"
    return f"({hard})" if task.C is None else f"({soft})"


def letter(task: Task) -> str:
    """Return the letter of the dual's unknowns."""
    return "c" if task.is_regression else ALPHA


def unknowns(task: Task) -> list[str]:
    """Return the dual's unknown for each point."""
    return [indexed(letter(task), i) for i in task.rows]


def coordinates(symbol: str, task: Task) -> list[str]:
    """Return the entries of a vector with this letter. A lone entry needs no number."""
    d = task.X.shape[1]
    return [symbol] if d == 1 else [indexed(symbol, k) for k in range(1, d + 1)]


def vector(values: Exact) -> str:
    """Return a point or a weight vector. One of a single entry is written as a number."""
    return tex(values[0]) if len(values) == 1 else tex(values)


def features(task: Task, i: int) -> str:
    """Return the features of point i."""
    return tex(task.X[i]) if task.is_linear else rf"\phi{tex(task.X[i])}"


def output(task: Task, i: int) -> str:
    """Return f at point i, in terms of the primal's unknowns."""
    if task.is_linear:
        return total([*task.X[i], 1], [*coordinates("w", task), "b"])
    return rf"{W}\cdot{features(task, i)} + b"


def enclosed_output(task: Task, i: int) -> str:
    """Return the same, ready for a minus sign."""
    if task.is_linear and all(task.X[i] == 0):
        return "b"
    return f"({output(task, i)})"


def kernel_formula(kernel: Polynomial) -> str:
    """Return the kernel of x and v."""
    base = total([kernel.constant, kernel.gamma], ["", rf"\,{X_DOT_V}"])
    return base if kernel.degree == 1 else f"({base})^{kernel.degree}"


def monomial(task: Task, columns: Sequence[int]) -> str:
    """Return the product of these features, such as x₁²x₂ for the columns (0, 0, 1)."""
    names = coordinates("x", task)
    factors = []
    for k, power in Counter(columns).items():
        factors.append(names[k] if power == 1 else f"{names[k]}^{power}")
    return "".join(factors)
