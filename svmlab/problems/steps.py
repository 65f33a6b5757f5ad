"""The steps of a working that suit any data. Each takes exact numbers, and returns Markdown.

A step that belongs to one kind of problem is beside that kind, in kinds/. Numbers such as (6.3)
are those of the lessons' equations.
"""

from fractions import Fraction

from svmlab.problems import exact
from svmlab.problems.exact import Exact, LinearMachine, Rational
from svmlab.problems.writing import (
    F_I,
    MARGIN_I,
    NORM,
    WEIGHTED_LABELS,
    WEIGHTED_POINTS,
    W,
    displayed,
    linear_sum,
    listed,
    point,
    table,
    tex,
)

_STATIONARITY = f"${WEIGHTED_POINTS} = {W}$ and ${WEIGHTED_LABELS} = 0$"
SLACK_RULE = rf"By (6.3), $\xi_i = \max(0, 1 - {MARGIN_I})$."


def state_line(w: Exact, b: Rational) -> str:
    """Give w and b, as part of a sentence."""
    return f"${W} = {tex(w)}$ and $b = {tex(b)}$"


# The hard margin


def put_on_margin(X: Exact, y: Exact, rows: list[int]) -> str:
    """Write out f(xᵢ) = yᵢ for the rows that the band touches."""
    equations = []
    for i in rows:
        output = linear_sum([*X[i], 1], ["w_1", "w_2", "b"])
        equations.append(f"{output} = {y[i]}")
    return f"On the canonical scale, each of those has ${F_I} = y_i$:{displayed(*equations)}"


def direction_from_pair(X: Exact, positive: int, negative: int) -> str:
    """Find the third equation for w, when only these two rows touch the band."""
    difference = X[positive] - X[negative]
    squared_length = difference @ difference
    return (
        "With only two, the band is widest at right angles to the segment that joins them. "
        f"So ${W} = k({point(positive)} - {point(negative)}) = k{tex(difference)}$ for some $k$. "
        f"Subtracting the equations gives ${linear_sum([squared_length], ['k'])} = 2$. "
    )


def check_feasible(machine: LinearMachine) -> str:
    """Give the line, and show that no point is inside its band."""
    return (
        f"So {state_line(machine.w, machine.b)}. This line is feasible, because no functional "
        f"margin is below 1:{table({MARGIN_I: machine.margins})}"
    )


def stationarity_equations(machine: LinearMachine, unknown: list[int]) -> str:
    """Write the equations for the multipliers of some rows, with the known terms on the right."""
    # There is one equation for each coordinate of w, and one for Σαy = 0.
    all_factors = [column * machine.y for column in machine.X.T]
    all_factors.append(machine.y)
    all_sums = [*machine.w, 0]
    known = machine.alpha.copy()
    known[unknown] = 0
    names = [rf"\alpha_{i}" for i in unknown]

    equations = []
    for factors, whole_sum in zip(all_factors, all_sums, strict=True):
        if any(factors[unknown]):
            left = linear_sum(factors[unknown], names)
            right = tex(whole_sum - factors @ known)
            equations.append(f"{left} = {right}")
    return displayed(*equations)


def hard_multipliers(machine: LinearMachine) -> str:
    """Find α from w, and so prove a hard margin optimal."""
    return (
        r"By complementary slackness, a point beyond the margin has $\alpha_i = 0$. For the "
        f"others, write out {_STATIONARITY}:{stationarity_equations(machine, machine.support)}"
        rf"So $\alpha = {tex(machine.alpha)}$. None is negative, so all four KKT conditions hold, "
        "and the line is optimal."
    )


# The soft margin


def slacks_from_margins(margins: Exact, xi: Exact) -> str:
    """Find each point's slack."""
    return SLACK_RULE + table({MARGIN_I: margins, r"\xi_i": xi})


def soft_objective(squared_norm: Rational, C: Rational, xi: Exact, slack: str = r"\xi_i") -> str:
    """Add up ½‖w‖² + CΣξ. `slack` is the TeX for one point's slack."""
    half_squared_norm = Fraction(squared_norm, 2)
    objective = half_squared_norm + C * xi.sum()
    terms = rf"{tex(half_squared_norm)} + {tex(C)}\cdot{tex(xi.sum())}"
    return rf"$\tfrac12{NORM}^2 + C\sum_i{slack} = {terms} = {tex(objective)}$."


def soft_multipliers(machine: LinearMachine) -> str:
    """Sort the points by their margins, and find α, when all those on the margin are free."""
    bound = exact.rows_where(machine.margins < 1)
    free = exact.rows_where(machine.margins == 1)
    beyond = exact.rows_where(machine.margins > 1)
    return (
        rf"By (6.8), slack means $\alpha_i = C$: that binds {listed(bound)}. Beyond the margin "
        rf"$\alpha_i = 0$, as at {listed(beyond)}. That leaves {listed(free)}, on the margin. In "
        f"{_STATIONARITY}, move the known terms to the right:"
        f"{stationarity_equations(machine, free)}"
        rf"So $\alpha = {tex(machine.alpha)}$. "
        f"Those of {listed(free)} lie between 0 and $C$, so they are the free ones."
    )


# Kernels


def quadratic_gram_matrix(X: Exact, constant: int) -> str:
    """Find the Gram matrix of the kernel (constant + x·v)²."""
    return gram_matrix(X, K=(constant + X @ X.T) ** 2, rule=f"add {constant}, and square")


def gram_matrix(X: Exact, K: Exact, rule: str) -> str:
    """Find a Gram matrix from the dot products, by a rule in words."""
    dots = X @ X.T
    matrices = displayed(rf"(\mathbf{{x}}_i\cdot\mathbf{{x}}_j) = {tex(dots)}", f"K = {tex(K)}")
    return f"Take each dot product of two points, {rule}:{matrices}"


def products(factors: Exact, values: Exact) -> list[tuple[str, Rational]]:
    r"""Return the terms of the dot product of two vectors (n,), in the form that `long_sum` takes.

    Each term is a pair: the TeX for "times the value", and the factor that goes before it.

    >>> products(exact.array([2, -1]), exact.array([3, -4]))
    [('\\cdot3', 2), ('(-4)', -1)]
    """
    terms = []
    for factor, value in zip(factors, values, strict=True):
        text = f"({tex(value)})" if value < 0 else tex(value)
        if abs(factor) != 1:  # A factor of ±1 is not written, so it needs no multiplication sign.
            text = rf"\cdot{text}"
        terms.append((text, factor))
    return terms


def kernel_sum(c: Exact, kernel_values: Exact) -> str:
    """Write out Σ cᵢK(xᵢ, x), as part of an equation."""
    after_each_c = [text for text, _ in products(c, kernel_values)]
    return linear_sum(c, after_each_c)


def bias_from_kernel(c: Exact, kernel_values: Exact, label: int, b: Rational) -> str:
    """Find b from the label and the kernel values of a point on the margin."""
    equation = rf"b = {label} - \big({kernel_sum(c, kernel_values)}\big) = {tex(b)}."
    return f"By (8.5),{displayed(equation)}"


def output_from_kernel(c: Exact, kernel_values: Exact, f: Rational) -> str:
    """Find the output and the label of a new point, from its kernel values."""
    equation = f"f = {kernel_sum(c, kernel_values)} + b = {tex(f)}."
    return (
        f"The new point's kernel values are ${tex(kernel_values)}$. By (8.4),{displayed(equation)}"
        f"The label is the sign of that, ${exact.label_of(f):+}$."
    )


# The tube. Rows `high` and `low` lie on its upper and its lower edge.


def put_on_edges(x: Exact, y: Exact, epsilon: Rational, high: int, low: int) -> str:
    """Write the equations that put two rows on the tube's edges."""
    upper = f"{linear_sum([x[high], 1], ['w', 'b'])} = {y[high]} - {tex(epsilon)}"
    lower = f"{linear_sum([x[low], 1], ['w', 'b'])} = {y[low]} + {tex(epsilon)}"
    equations = displayed(upper, lower)
    return f"Put the first on the tube's upper edge and the second on its lower one:{equations}"


def tube_coefficients(x: Exact, c: Exact, high: int, low: int) -> str:
    """Find c from w, when just two rows lie on the tube's edges."""
    slope = linear_sum([x[high] - x[low]], [f"c_{high}"])
    return (
        f"Inside the tube $c_i = 0$. By (11.5) they add up to zero, so $c_{low} = -c_{high}$. "
        rf"By (11.4), $w = \sum_ic_ix_i = {slope}$. So $c = {tex(c)}$. "
        "The positive one is on the upper edge, as it must be."
    )
