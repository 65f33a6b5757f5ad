"""Write the question, and the first two parts: the primal, and the way to the dual."""

from fractions import Fraction
from itertools import combinations

import numpy as np

from svmlab.problems import steps
from svmlab.problems.exact import Rational
from svmlab.problems.own import drawing, symbols
from svmlab.problems.own.symbols import ALPHA
from svmlab.problems.own.task import Task
from svmlab.problems.problem import Part
from svmlab.problems.writing import (
    KERNEL,
    NORM,
    PHI_V,
    PHI_X,
    X_I,
    W,
    aligned,
    displayed,
    indexed,
    joined,
    long_sum,
    sum_of,
    table,
    tex,
    total,
)

_MOST_TO_MULTIPLY_OUT = 5  # With more points, Q is clearer as a matrix than as its terms.


def setting(task: Task) -> str:
    """Return the data and the machine, with every symbol that the parts use."""
    if task.is_regression:
        name_of_y = "targets"
        machine = rf"a support vector regression with $\varepsilon = {tex(task.epsilon)}$"
        y = [tex(target) for target in task.y]
    else:
        name_of_y = "labels"
        machine = "a hard-margin SVM" if task.C is None else "a soft-margin SVM"
        y = [f"{label:+}" for label in task.y]
    if task.C is None:
        slack = "No slack is allowed."
    else:
        slack = f"Each unit of slack costs $C = {tex(task.C)}$."
    data = table({X_I: [symbols.vector(x) for x in task.X], "y_i": y})
    return (
        f"The points ${X_I}$ have the {name_of_y} $y_i$. Train {machine}. {slack} "
        f"{_the_output(task)}{data}{drawing.of_points(task)}"
    )


def _the_output(task: Task) -> str:
    if task.is_linear:
        return rf"The output is $f(\mathbf{{x}}) = {W}\cdot\mathbf{{x}} + b$."
    return (
        rf"The output is $f(\mathbf{{x}}) = {W}\cdot{PHI_X} + b$, where the features $\phi$ have "
        rf"the kernel ${KERNEL} = {PHI_X}\cdot{PHI_V} = {symbols.kernel_formula(task.kernel)}$."
    )


def primal(task: Task) -> Part:
    """Put the numbers into the primal."""
    if task.is_regression:
        equation = "10.2" if task.C is None else "10.3"
        constraints = [_within_tube(task, i) for i in task.rows]
        lead_in = "Each residual, the target minus the output, has a limit on each side"
    else:
        equation = "2.2" if task.C is None else "6.2"
        constraints = [rf"{_margin(task, i)} \ge 1{_slack(task, '-', i)}" for i in task.rows]
        lead_in = "Each point has a constraint on its functional margin, the label times the output"
    slacks = ""
    if task.C is not None:
        slacks = r"Each $\xi$ is a slack, and may not be negative."
    return Part(
        lesson=task.lesson,
        scheme={"The objective": 1, "The constraints": 1},
        ask="Write down the primal problem, with these numbers in it.",
        working=(
            f"By ({equation}), we minimise ${_objective(task)}$. "
            f"{lead_in}:{displayed(*constraints)}{slacks}"
        ),
        answer={},
    )


def _objective(task: Task) -> str:
    squares = [f"{name}^2" for name in symbols.coordinates("w", task)]
    if not task.is_linear:
        half_norm = rf"\tfrac12{NORM}^2"
    elif len(squares) == 1:
        half_norm = rf"\tfrac12{squares[0]}"
    else:
        half_norm = rf"\tfrac12({' + '.join(squares)})"
    if task.C is None:
        return half_norm
    slacks = r"\sum_i(\xi_i + \xi_i^\ast)" if task.is_regression else r"\sum_i\xi_i"
    return total([1, task.C], [half_norm, slacks])


def _margin(task: Task, i: int) -> str:
    return symbols.output(task, i) if task.y[i] > 0 else f"-{symbols.enclosed_output(task, i)}"


def _residual(task: Task, i: int) -> str:
    return f"{tex(task.y[i])} - {symbols.enclosed_output(task, i)}"


def _slack(task: Task, sign: str, i: int, star: str = "") -> str:
    """Return a term such as " + ξᵢ", or nothing if the task has no slack."""
    xi = indexed(r"\xi", i)
    return "" if task.C is None else f" {sign} {xi}{star}"


def _within_tube(task: Task, i: int) -> str:
    if task.C is None:
        least = sum_of([-task.epsilon])
        most = sum_of([task.epsilon])
    else:
        xi = indexed(r"\xi", i)
        least = total([-task.epsilon, -1], ["", rf"{xi}^\ast"])
        most = total([task.epsilon, 1], ["", xi])
    return rf"{least} \le {_residual(task, i)} \le {most}"


def dual(task: Task) -> Part:
    """Go from the Lagrangian, by stationarity and the Gram matrix, to the dual."""
    paragraphs = [_lagrangian(task), _stationarity(task), _gram_matrix(task), _dual_problem(task)]
    if task.is_regression:
        unknowns = (
            r"the coefficients $c_i = \alpha_i - \alpha_i^\ast$. The multiplier $\alpha_i$ keeps "
            r"point $i$ from lying above the tube, and $\alpha_i^\ast$ from lying below it"
        )
    else:
        unknowns = r"one multiplier $\alpha_i$ for each point"
    return Part(
        lesson=task.lesson,
        scheme={"The Lagrangian": 1, "Stationarity": 1, "The Gram matrix": 1, "The dual": 1},
        ask=f"Form the Lagrangian, and from it the dual problem. Its unknowns are {unknowns}.",
        working="\n\n".join(paragraphs),
        answer={},
    )


def _lagrangian(task: Task) -> str:
    lines = [f"L = {{}} & {_objective(task)}"]
    for i in task.rows:
        alpha = indexed(ALPHA, i)
        if task.is_regression:
            output = symbols.enclosed_output(task, i)
            above = total([-task.y[i], 1, task.epsilon], ["", output, ""])
            below = total([task.y[i], -1, task.epsilon], ["", output, ""])
            lines.append(rf"& - {alpha}\big[{above}{_slack(task, '+', i)}\big]")
            starred = _slack(task, "+", i, star=r"^\ast")
            lines.append(rf"& - {alpha}^\ast\big[{below}{starred}\big]")
        else:
            lines.append(rf"& - {alpha}\big[{_margin(task, i)} - 1{_slack(task, '+', i)}\big]")

    on_slacks = ""
    if task.C is not None:
        on_slacks = r" The constraints on the slacks' signs get the multipliers $\mu$."
        both = r"(\mu_i\xi_i + \mu_i^\ast\xi_i^\ast)" if task.is_regression else r"\mu_i\xi_i"
        lines.append(rf"& - \sum_i{both}")
    if task.is_regression:
        equation = "11.1"
    elif task.C is None:
        equation = "3.11"
    else:
        equation = "6.5"
    return (
        rf"**The Lagrangian.** As in ({equation}), write each constraint as $g \ge 0$, and "
        f"subtract $g$ times its multiplier from the objective.{on_slacks}{aligned(*lines)}"
    )


def _stationarity(task: Task) -> str:
    unknowns = symbols.unknowns(task)
    lines = []
    if task.is_linear:
        for name, column in zip(symbols.coordinates("w", task), task.X.T, strict=True):
            lines += long_sum(name, zip(unknowns, task.signs * column, strict=True))
    else:
        terms = {unknowns[i] + symbols.features(task, i): task.signs[i] for i in task.rows}
        lines += long_sum(W, terms.items())
    lines += long_sum("0", zip(unknowns, task.signs, strict=True))

    equations = "(11.4) and (11.5)" if task.is_regression else "(3.12) and (3.13)"
    text = (
        f"**Stationarity.** Set the derivatives of $L$ in ${W}$ and in $b$ to zero. "
        f"That gives {equations}:{aligned(*lines)}"
    )
    if task.C is not None:
        equation = "11.6" if task.is_regression else "6.6"
        text += (
            rf"The derivative of $L$ with respect to a slack is $C - \alpha - \mu$, by "
            rf"({equation}). It must be zero too, and $\mu \ge 0$, "
            rf"so no $\alpha$ can be above ${tex(task.C)}$."
        )
    return text


def _gram_matrix(task: Task) -> str:
    if task.is_linear:
        matrix = displayed(f"K = {tex(task.K)}")
        return (
            f"**The Gram matrix.** Its entry $K_{{ij}}$ is the dot product of two points:{matrix}"
        )
    rule = f"and put it into ${symbols.kernel_formula(task.kernel)}$"
    return f"**The Gram matrix.** {steps.gram_matrix(task.X, task.K, rule)}"


def _dual_problem(task: Task) -> str:
    reasons = [
        "Put stationarity back into $L$.",
        f"The terms in ${W}$ become the double sum below.",
    ]
    reasons.append(
        "The term in $b$ vanishes." if task.C is None else "Those in $b$ and the slacks vanish."
    )
    if task.is_regression:
        reasons.append(
            r"At the optimum, one of $\alpha_i$ and $\alpha_i^\ast$ can be taken as zero, "
            r"so their sum is $\lvert c_i\rvert$."
        )
        general = rf"{symbols.TUBE_GAIN} - \tfrac12\sum_{{i,j}}c_ic_jK_{{ij}}"
        constraints = [r"\sum_ic_i = 0"]
        if task.C is not None:
            constraints.append(rf"{tex(-task.C)} \le c_i \le {tex(task.C)}")
    else:
        general = r"\sum_i\alpha_i - \tfrac12\sum_{i,j}\alpha_i\alpha_jy_iy_jK_{ij}"
        most = "" if task.C is None else rf" \le {tex(task.C)}"
        constraints = [r"\sum_i\alpha_iy_i = 0", rf"0 \le \alpha_i{most}"]

    lines = [f"Q = {{}} & {general}"]
    if len(task.y) <= _MOST_TO_MULTIPLY_OUT:
        lines += long_sum("", _terms_of_Q(task).items())
        remark = ""
    else:
        remark = "It has too many terms to multiply out, and the next part does not need them."
    equation = symbols.cited(task, hard="4.10", soft="6.7", kernel="8.3", tube="11.11")
    subject_to = joined([f"${constraint}$" for constraint in constraints])
    return (
        f"**The dual.** {' '.join(reasons)} So, as in {equation}, we maximise"
        f"{aligned(*lines)}subject to {subject_to}. {remark}"
    )


def _terms_of_Q(task: Task) -> dict[str, Rational]:
    """Return the factor of each term of the dual objective."""
    unknowns = symbols.unknowns(task)
    P = np.outer(task.signs, task.signs) * task.K
    terms = dict(zip(unknowns, task.y * task.signs, strict=True))
    for name in unknowns:
        terms[rf"\lvert {name}\rvert"] = -task.epsilon
    for i in task.rows:
        terms[f"{unknowns[i]}^2"] = -Fraction(P[i, i], 2)
    for i, j in combinations(task.rows, 2):  # Each pair comes twice, which cancels the half.
        terms[unknowns[i] + unknowns[j]] = -P[i, j]
    return terms
