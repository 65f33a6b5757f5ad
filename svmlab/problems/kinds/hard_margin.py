"""The widest margin from a picture, and the multipliers that prove it."""

from svmlab.problems import steps
from svmlab.problems.exact import LinearMachine, largest_denominator
from svmlab.problems.kinds import machines
from svmlab.problems.kinds.for_exams import (
    MULTIPLIER,
    USUAL_DENOMINATORS,
    is_slanted,
    point_numbers,
)
from svmlab.problems.picture import LEGEND, picture
from svmlab.problems.problem import Explanation, Part, Problem
from svmlab.problems.seeded_random import SeededRandom
from svmlab.problems.writing import W, listed, points_table

_EXPLANATION = Explanation(
    ask=(
        r"Explain why making $\lVert\mathbf{w}\rVert$ small makes the margin wide, and what stops "
        r"$\mathbf{w}$ from shrinking to zero."
    ),
    points=[
        r"On the canonical scale, the nearest points are $1/\lVert\mathbf{w}\rVert$ from the "
        "line.",
        r"Every functional margin must be at least 1. With $\mathbf{w} = \mathbf{0}$ all points "
        "have the same output, so one class fails that.",
    ],
)


def make(random: SeededRandom) -> Problem:
    """Draw six separable points, of which two or three are support vectors."""
    machine = machines.separable(random, n=6, n_support=random.fixed_choice([2, 3, 3]))
    X = machine.X
    y = machine.y
    setting = f"Here are six points. {LEGEND}{points_table(X, y)}{picture(X, y)}"
    denominator = largest_denominator(machine.w, machine.b, machine.alpha)
    return Problem(
        setting,
        [_line(machine), _multipliers(machine)],
        X,
        y,
        method=f"{len(machine.support)} support vectors",
        suits_exam=is_slanted(machine.w) and denominator in USUAL_DENOMINATORS,
        explanation=_EXPLANATION,
    )


def _line(machine: LinearMachine) -> Part:
    support = machine.support
    working = f"In the picture, the widest band seems to touch {listed(support)}. "
    working += steps.put_on_margin(machine.X, machine.y, support)
    if len(support) == 2:
        negative, positive = sorted(support, key=lambda i: machine.y[i])
        working += steps.direction_from_pair(machine.X, positive, negative)
    working += steps.check_feasible(machine)
    return Part(
        lesson=2,
        scheme={
            "The points that the band touches": 1,
            r"Enough equations to fix $\mathbf{w}$ and $b$": 1,
            r"The value of $\mathbf{w}$": 1,
            "The value of $b$": 1,
            "A check that no functional margin is below 1": 1,
        },
        ask=f"Find ${W}$ and $b$ of the hard-margin SVM.",
        working=working,
        answer={"w": machine.w, "b": machine.b},
        key={"touching": point_numbers(support), "w": machine.w, "b": machine.b},
    )


def _multipliers(machine: LinearMachine) -> Part:
    return Part(
        lesson=3,
        scheme={
            r"$\alpha_i = 0$ beyond the margin": 1,
            "The equations of stationarity": 1,
            "The other multipliers": 1,
            "None is negative, so the KKT conditions hold": 1,
        },
        ask=r"Find the multiplier $\alpha_i$ of every point, and so prove your line optimal.",
        working=steps.hard_multipliers(machine),
        answer={"alpha": machine.alpha},
        symbols=MULTIPLIER,
        key={"α": machine.alpha},
    )
