"""The browser paints a frame as matplotlib would have."""

import matplotlib.style
import numpy as np
import pytest
from figures import drag, example, send, sliders
from painting import open_painter, painted
from scipy.ndimage import gaussian_filter

from svmlab import datasets, explore

# Out of 255, after a blur that forgives half a pixel in where an edge falls.
ALLOWED = 30


@pytest.fixture(scope="module")
def page(browser):
    return open_painter(browser)


@matplotlib.rc_context({"text.hinting": "no_hinting"})
def difference(page, figure, spoil=lambda shapes: shapes):
    """Return how far the browser's picture is from matplotlib's, where they differ most."""
    ((header, buffers),) = send(figure, rest=True, density=2)
    gap = painted(page, spoil(header["shapes"]), *buffers)
    gap -= np.asarray(figure._camera.still(2))
    return np.abs(gaussian_filter(gap, (5, 5, 0))).max()


@pytest.mark.parametrize("name", explore.__all__)
def test_every_explorer(page, name):
    figure = example(name)
    assert difference(page, figure) < ALLOWED
    for slider in sliders(figure):
        slider.value = slider.max
    for handle in figure.handle_places()[:1]:
        send(figure, ("down", handle), ("move", (1, 1)))
    assert difference(page, figure) < ALLOWED


def test_a_crowd_is_painted_alike_whatever_the_frames_before_it(page):
    figure = explore.classifier(*datasets.moons(900, noise=0.3))
    ((_, (_, backdrop)),) = send(figure, rest=True, density=2)
    frames = []
    for handle in 0, 1:
        send(figure, ("down", figure.handle_places()[handle]))
        for x in 0.15, 0.2, 0.25:
            ((header, (numbers,)),) = send(figure, ("move", (x + 0.3 * handle, 0.85)))
            frames.append((header["shapes"], numbers))
    for last in 1, 2, 3, 5:
        alone = painted(page, *frames[last], backdrop)
        after_others = painted(page, *frames[last], backdrop, earlier=frames[:last])
        assert np.abs(gaussian_filter(after_others - alone, (2, 2, 0))).max() < ALLOWED


def test_a_message(page):
    X, y = datasets.seven_points()
    figure = explore.classifier(X, y, kernel="linear", C=float("inf"))
    drag(figure, X[4], [2, 0.5])
    assert figure.message
    assert difference(page, figure) < ALLOWED


@pytest.mark.parametrize("style", ["ggplot", "fivethirtyeight", {"font.weight": "book"}])
def test_the_users_own_matplotlib_settings(page, style):
    with matplotlib.style.context(style):
        assert difference(page, example("forces")) < ALLOWED


def test_the_comparison_misses_no_shape(page):
    figure = explore.classifier(*datasets.seven_overlapping(), kernel="linear", C=1)
    ((header, _buffers),) = send(figure, rest=True)
    shapes = header["shapes"]
    inked = [i for i, s in enumerate(shapes) if s["kind"] == "text" or s["pen"]["strokeStyle"]]
    assert len(inked) == 8
    for i in inked:
        assert difference(page, figure, lambda s, i=i: s[:i] + s[i + 1 :]) > ALLOWED
