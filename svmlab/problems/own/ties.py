"""Explain what is unusual about an optimum: equal points, ties, and other optimal multipliers."""

from collections import defaultdict

from svmlab.problems import exact
from svmlab.problems.exact import Rational
from svmlab.problems.own import symbols
from svmlab.problems.own.optimum import Optimum
from svmlab.problems.writing import W, displayed, listed, tex


def remarks(optimum: Optimum) -> list[str]:
    """Return a paragraph for each thing that may surprise a student."""
    return [*_equal_points(optimum), *_ties(optimum), *_other_optimum(optimum)]


def _equal_points(optimum: Optimum) -> list[str]:
    task = optimum.task
    rows_at: dict[tuple[Rational, ...], list[int]] = defaultdict(list)
    for i in task.rows:
        rows_at[tuple(task.X[i])].append(i)

    paragraphs = []
    for rows in rows_at.values():
        if len(rows) == 1:
            continue
        if len(set(task.y[rows])) == 1:
            effect = "They give the same constraint, so only the sum of their multipliers matters."
        elif task.is_regression:
            effect = "They have different targets, but must share one output."
        else:
            effect = "They have opposite labels but one output, so some slack cannot be avoided."
        paragraphs.append(f"**Duplicates.** The inputs of {listed(rows)} are the same. {effect}")
    return paragraphs


def _ties(optimum: Optimum) -> list[str]:
    task = optimum.task
    least, greatest = optimum.b_interval
    if least < greatest:  # At the middle b, no point is on an edge.
        return []
    on_edge = exact.rows_where(optimum.excess == 0)
    edge = "an edge of the tube" if task.is_regression else "the margin"
    idle = [i for i in on_edge if optimum.c[i] == 0]
    at_limit = [i for i in on_edge if i in optimum.bound]

    paragraphs = []
    if idle:
        paragraphs.append(
            f"**A tie.** We will find {listed(idle)} exactly on {edge}, with a multiplier of zero. "
            "That is allowed: a positive multiplier needs an active constraint, but an active "
            "constraint does not need a positive multiplier."
        )
    if at_limit:
        paragraphs.append(
            f"**A tie.** We will find {listed(at_limit)} exactly on {edge}, though bound. "
            "That is allowed: a multiplier of $C$ permits slack, but does not force it."
        )
    return paragraphs


def _other_optimum(optimum: Optimum) -> list[str]:
    other = optimum.other_unknowns
    if other is None:
        return []
    letter = symbols.letter(optimum.task)
    return [
        f"**The multipliers are not unique.** More constraints are active than ${W}$ and $b$ "
        "need, so the points can share the work in several ways. Another optimum is"
        f"{displayed(f'{letter} = {tex(other)},')}"
        f"and so is any average of the two. They all give the same ${W}$, $b$ and $Q$."
    ]
