"""Write the third part: the guess of the active set, its equations, and their solution."""

from dataclasses import dataclass
from fractions import Fraction

from svmlab.problems import exact
from svmlab.problems.exact import Exact, Rational
from svmlab.problems.own import symbols, ties
from svmlab.problems.own.optimum import Optimum
from svmlab.problems.problem import Part
from svmlab.problems.writing import F_I, MARGIN_I, displayed, joined, listed, tex, total


@dataclass(frozen=True, eq=False)
class _Equation:
    """Σ factor · unknown = right, over the free points' unknowns."""

    factors: Exact
    right: Rational

    def minus(self, other: "_Equation", times: Rational = 1) -> "_Equation":
        return _Equation(self.factors - other.factors * times, self.right - other.right * times)

    def divided_by(self, number: Rational) -> "_Equation":
        return _Equation(self.factors / Fraction(number), Fraction(self.right, number))

    def in_tex(self, names: list[str]) -> str:
        return f"{total(self.factors, names)} = {tex(self.right)}"

    def in_tex_with_b(self, names: list[str]) -> str:
        """Return the same, with b added on the left."""
        left = total([*self.factors, 1], [*names, "b"])
        return f"{left} = {tex(self.right)}"


def multipliers(optimum: Optimum) -> Part:
    """Guess the active set, and solve its equations."""
    task = optimum.task
    letter = symbols.letter(task)
    name = "c" if task.is_regression else "alpha"
    result = f"In all,{displayed(f'{letter} = {tex(optimum.unknowns)}.')}"
    return Part(
        lesson=task.lesson,
        scheme={"The active set": 1, "Its equations": 2, "Their solution": 2},
        ask=f"Decide which constraints are active, and find every ${letter}_i$.",
        working="\n\n".join([_guess(optimum), _equations(optimum), result, *ties.remarks(optimum)]),
        answer={name: optimum.unknowns},
        nearest={name: optimum.nearest_unknowns},
    )


def _guess(optimum: Optimum) -> str:
    task = optimum.task
    groups = _groups_of_a_tube(optimum) if task.is_regression else _groups_of_a_margin(optimum)
    groups[f"${symbols.letter(task)}_i = 0$"] = exact.rows_where(optimum.c == 0)
    lines = [f"- {listed(rows).capitalize()}: {claim}." for claim, rows in groups.items() if rows]
    terms = ""
    if task.C is not None:
        terms = "A support vector is *bound* if its multiplier is $C$, and *free* if it is less. "
    return (
        "**The active set.** Once we know which constraints are active, the KKT conditions are "
        "linear equations. So we guess, from a sketch or by trial, and mend the guess until it "
        f"passes the checks of part (e), as in section 3.6. {terms}This guess passes:\n\n"
    ) + "\n".join(lines)


def _groups_of_a_margin(optimum: Optimum) -> dict[str, list[int]]:
    on_margin = f"on the margin, with ${MARGIN_I} = 1$"
    C = optimum.task.C
    if C is None:
        return {on_margin: optimum.free}
    return {
        f"free, and so {on_margin}": optimum.free,
        rf"bound, with $\alpha_i = {tex(C)}$": optimum.bound,
    }


def _groups_of_a_tube(optimum: Optimum) -> dict[str, list[int]]:
    c = optimum.c
    C = optimum.task.C
    free = "" if C is None else "free, and "
    if optimum.task.epsilon == 0:
        groups = {f"{free}fitted exactly, with ${F_I} = y_i$": optimum.free}
    else:
        upper = rf"{free}on the upper edge, with $c_i > 0$ and ${F_I} = y_i - \varepsilon$"
        lower = rf"{free}on the lower edge, with $c_i < 0$ and ${F_I} = y_i + \varepsilon$"
        groups = {
            upper: [i for i in optimum.free if c[i] > 0],
            lower: [i for i in optimum.free if c[i] < 0],
        }
    if C is not None:
        groups[f"bound, pulling $f$ up with $c_i = {tex(C)}$"] = exact.rows_where(c == C)
        groups[f"bound, pulling $f$ down with $c_i = {tex(-C)}$"] = exact.rows_where(c == -C)
    return groups


def _equations(optimum: Optimum) -> str:
    """Write the free points' equations, with the bound points' terms moved to the right.

    There is never just one free point, since the others' c would add up to a multiple of C.
    """
    task = optimum.task
    free = optimum.free
    if not free:
        return "That gives every multiplier already, so there are no equations to solve."
    names = [symbols.unknowns(task)[i] for i in free]
    known = optimum.c.copy()
    known[free] = 0

    on_edges = []  # Each of these also has b on its left side.
    for i in free:
        factors = task.signs[free] * task.K[i, free]
        on_edges.append(_Equation(factors, right=optimum.f[i] - task.K[i] @ known))
    balance = _Equation(task.signs[free], right=-known.sum())

    lines = [equation.in_tex_with_b(names) for equation in on_edges]
    coefficient = "c_j" if task.is_regression else r"\alpha_jy_j"
    balance_name = rf"$\sum_j{coefficient} = 0$"
    moved = ", with the bound points' terms moved to the right" if optimum.bound else ""
    text = (
        rf"**Its equations.** By stationarity, ${F_I} = \sum_j{coefficient}K_{{ij}} + b$. "
        f"Write that out for {listed(free)}, and then {balance_name}{moved}:"
        f"{displayed(*lines, balance.in_tex(names))}"
    )

    without_b = [equation.minus(on_edges[0]) for equation in on_edges[1:]]
    others = "the second" if len(without_b) == 1 else "each of the others that has $b$"
    text += f"Subtract the first equation from {others}, so that $b$ cancels:"
    text += _display(without_b, names)
    source = f"The equation {balance_name}"
    return text + _substitution([balance, *without_b], source, names, optimum.unknowns[free])


def _substitution(equations: list[_Equation], source: str, names: list[str], values: Exact) -> str:
    """Use each equation to remove one unknown from those after it. `source` names the first."""
    text = ""
    for k, name in enumerate(names[:-1]):
        first, *later = equations
        first = first.divided_by(first.factors[k])
        moved_right = -first.factors[k + 1 :]
        expression = total([*moved_right, first.right], [*names[k + 1 :], ""])
        text += f"{source} gives ${name} = {expression}$. "
        equations = [equation.minus(first, times=equation.factors[k]) for equation in later]
        if any(equation.factors[k] != 0 for equation in later):
            text += "Put that in:" + _display(equations, names)
            source = "The first of these"
        else:
            source = "The next equation"

    (last_equation,) = equations
    exact.verify(last_equation.factors[-1] * values[-1] == last_equation.right)
    stated = [f"${name} = {tex(value)}$" for name, value in zip(names, values, strict=True)]
    last, *earlier = reversed(stated)
    return f"{text}The last equation gives {last}. Working back, {joined(earlier)}."


def _display(equations: list[_Equation], names: list[str]) -> str:
    return displayed(*[equation.in_tex(names) for equation in equations])
