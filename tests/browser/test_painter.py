"""The browser paints a frame as matplotlib would have."""

import base64
import io
import json
from importlib.resources import files
from pathlib import Path

import matplotlib.style
import numpy as np
import pytest
from figures import drag, example, send
from matplotlib.font_manager import findfont
from PIL import Image
from scipy.ndimage import gaussian_filter

from svmlab import datasets, explore

# Out of 255, after a blur that forgives half a pixel in where an edge falls.
ALLOWED = 30
PAINT = """async ([shapes, numbers, backdrop]) => {
    const bytes = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt());
    const canvas = Object.assign(document.createElement("canvas"), {width: 800, height: 440});
    const painter = new Painter(canvas);
    painter.setFrame(shapes, bytes(numbers));
    await painter.setBackdrop(bytes(backdrop));
    return canvas.toDataURL().split(",")[1];
}"""


def encoded(data):
    return base64.b64encode(data).decode()


@pytest.fixture(scope="module")
def page(browser):
    page = browser.new_page()
    page.add_script_tag(
        content=(files(explore) / "live" / "painter.js").read_text(encoding="utf-8")
    )
    font = f"url(data:font/ttf;base64,{encoded(Path(findfont('DejaVu Sans')).read_bytes())})"
    page.evaluate(
        "async f => document.fonts.add(await new FontFace('DejaVu Sans', f).load())", font
    )
    return page


def painted(page, shapes, *buffers):
    shapes = json.loads(json.dumps(shapes, allow_nan=False))
    png = base64.b64decode(page.evaluate(PAINT, [shapes, *map(encoded, buffers)]))
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), float)


@matplotlib.rc_context({"text.hinting": "no_hinting"})
def difference(page, figure, spoil=lambda shapes: shapes):
    """Return how far the browser's picture is from matplotlib's, where they differ most."""
    ((header, buffers),) = send(figure, rest=True, density=2)
    gap = painted(page, spoil(header["shapes"]), *buffers)
    gap -= np.asarray(figure._camera.still(figure._moving, 2))
    return np.abs(gaussian_filter(gap, (5, 5, 0))).max()


@pytest.mark.parametrize("name", explore.__all__)
def test_every_explorer(page, name):
    figure = example(name)
    assert difference(page, figure) < ALLOWED
    for control in figure.controls.values():
        if hasattr(control, "max"):
            control.value = control.max
    for handle in figure._handle_fractions()[:1]:
        send(figure, ("down", handle), ("move", (1, 1)))
    assert difference(page, figure) < ALLOWED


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
    shapes = send(figure, rest=True)[0][0]["shapes"]
    inked = [i for i, s in enumerate(shapes) if s["kind"] == "text" or s["pen"]["strokeStyle"]]
    assert len(inked) == 8
    for i in inked:
        assert difference(page, figure, lambda s, i=i: s[:i] + s[i + 1 :]) > ALLOWED
