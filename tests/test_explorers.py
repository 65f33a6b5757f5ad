"""Each lesson's own explorer: input changes the numbers that the lesson is about."""

import numpy as np
import pytest
from figures import arrows, drag, drawn
from numpy.testing import assert_allclose

from svmlab import datasets, explore

pytestmark = pytest.mark.filterwarnings("error")
X, y = datasets.seven_points()


def handle(figure, number, panel=0):
    return figure._handles()[panel][1][number]


def test_line_by_hand():
    figure = explore.line_by_hand(X, y, rival=([0, 2], -6.5))
    assert figure.margin == pytest.approx(0.25)
    drag(figure, handle(figure, 0), [2.5, 3])
    drag(figure, handle(figure, 1), [3.5, 5])
    assert figure.margin == pytest.approx(np.sqrt(5) / 2)
    assert "within 2%" in figure.readout
    drag(figure, handle(figure, 0), [4, 4])
    assert figure.margin == pytest.approx(-1 / np.sqrt(5))
    assert_allclose(drawn(figure._ax, "wrong"), [[3, 4]])


def test_distance():
    figure = explore.distance([3, 4], -10, [4, 3])
    figure.controls["k"].value = 2
    assert (figure.f, figure.distance) == pytest.approx((28, 2.8))
    drag(figure, [4, 3], [0, 0])
    assert (figure.f, figure.distance) == pytest.approx((-20, -2))
    assert_allclose(drawn(figure._ax, "dot"), [[1.2, 1.6]])


def test_weight_plane():
    figure = explore.weight_plane(X, y)
    drag(figure, X[4], [3, 3.5])
    w, plane = figure.model.coef_[0], figure._axes[1]
    assert_allclose(arrows(plane), [[[0, 0], [0.5, 1]]])
    allowed = drawn(plane, "allowed")
    assert_allclose(allowed[np.linalg.norm(allowed, axis=1).argmin()], w)
    drag(figure, [3, 3.5], X[0])
    assert drawn(plane, "allowed").size == 0
    assert figure.readout == "no w is allowed"
