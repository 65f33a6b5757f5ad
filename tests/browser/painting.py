"""Have painter.js paint a frame, in a page that holds nothing else."""

import base64
import io
import json
from pathlib import Path

import numpy as np
from matplotlib.font_manager import findfont
from PIL import Image

from svmlab.explore.live.canvas import read

ADD_FONT = """async (source) => {
    document.fonts.add(await new FontFace("DejaVu Sans", source).load());
}"""
PAINT = """async ([frames, backdrop]) => {
    const bytes = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt());
    const canvas = Object.assign(document.createElement("canvas"), {width: 800, height: 440});
    const painter = new Painter(canvas);
    await painter.setBackdrop(bytes(backdrop));
    for (const [shapes, numbers] of frames) painter.setFrame(shapes, bytes(numbers));
    return canvas.toDataURL();
}"""


def open_painter(browser):
    """Return a page that has painter.js, and matplotlib's font."""
    page = browser.new_page()
    page.add_script_tag(content=read("painter.js"))
    font = Path(findfont("DejaVu Sans")).read_bytes()
    page.evaluate(ADD_FONT, f"url(data:font/ttf;base64,{_encoded(font)})")
    return page


def painted(page, shapes, numbers, backdrop, earlier=()):
    """Return the pixels that the page paints for a frame, after any `earlier` ones."""
    frames = [(each, _encoded(block)) for each, block in [*earlier, (shapes, numbers)]]
    frames = json.loads(json.dumps(frames, allow_nan=False))
    return colours_of(page.evaluate(PAINT, [frames, _encoded(backdrop)]))


def colours_of(data_url):
    """Return a canvas's picture as an array of shape (height, width, 3)."""
    _header, _comma, png = data_url.partition(",")
    picture = Image.open(io.BytesIO(base64.b64decode(png)))
    return np.asarray(picture.convert("RGB"), float)


def _encoded(data):
    return base64.b64encode(data).decode()
