"""What several kinds tell an exam: how hard their arithmetic is, and what their symbols mean."""

from svmlab.problems.exact import Exact

# The largest denominator in an exam's answers is usually one of these.
# Whole numbers and halves would make a version easier than the rest.
USUAL_DENOMINATORS = range(3, 11)

MULTIPLIER = {r"\alpha_i": "the Lagrange multiplier of point $i$"}
PRICE_OF_SLACK = {"C": "the cost of each unit of slack"}
COORDINATES = {
    "x_1, x_2": r"the coordinates of a point $\mathbf{x}$",
    "v_1, v_2": r"those of another point, $\mathbf{v}$",
}


def is_slanted(w: Exact) -> bool:
    """Say whether a line is neither level nor upright, either of which saves work."""
    return all(w != 0)


def avoids_origin(X: Exact) -> bool:
    """Say whether no point of X (n, 2) is the origin, whose dot products need no work."""
    return [0, 0] not in X.tolist()


def point_numbers(rows: list[int]) -> str:
    """Return the numbers of some points, for a marker's table."""
    return ", ".join(map(str, rows))
