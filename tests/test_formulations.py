import numpy as np
import pytest
from numpy.testing import assert_allclose

from svmlab.exercises.feedback import catalogue
from svmlab.formulations import solve_qp

ONE = {"P": np.eye(2), "q": [0, 0], "G": [-1, -2], "h": -10}


def test_with_and_without_an_equality():
    assert_allclose(solve_qp(**ONE), [2, 4])
    assert_allclose(solve_qp(**ONE, A=[1, -1], a=0), [10 / 3, 10 / 3])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"P": -np.eye(2)}, "Is its sign right"),
        ({"P": [[1, 1], [0, 1]]}, "symmetric"),
        ({"h": [1, 2]}, r"G should have shape \(2, 2\), but has \(1, 2\)"),
        ({"h": np.inf}, "h must be finite"),
        ({"A": [1, 1]}, "both A and a"),
        ({"A": [1, 2], "a": 0}, "may contradict"),
    ],
)
def test_refusals(change, message):
    with pytest.raises(ValueError, match=message):
        solve_qp(**ONE | change)


@pytest.mark.parametrize(
    ("N", "m", "count"), [(4, 2, 8), (4, 3, 14), (5, 3, 22), (6, 3, 32), (10, 5, 512)]
)
def test_covers_count_as_the_exercise_has_it(N, m, count):
    assert catalogue()["chance_separable"][0].right(N, m - 1) * 2**N == count
