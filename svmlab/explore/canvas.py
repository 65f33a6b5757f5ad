"""The kernel's half of the canvas: the widget, and the camera that turns a figure into frames."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import anywidget
import numpy as np
import traitlets
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from svmlab.explore.lettering import write
from svmlab.plots.style import HEIGHT, WIDTH

DPI = 100
_HERE = Path(__file__).parent


class Canvas(anywidget.AnyWidget):
    """A `canvas.svmlab-live` in the page. Frames and pointer events travel as custom messages."""

    _esm = (_HERE / "canvas.js").read_text(encoding="utf-8")
    _css = (_HERE / "canvas.css").read_text(encoding="utf-8")
    size = traitlets.List([round(WIDTH * DPI), round(HEIGHT * DPI)]).tag(sync=True)
    alt = traitlets.Unicode().tag(sync=True)
    poster = traitlets.Bytes().tag(sync=True)


class Camera:
    """Draws the moving artists over a saved picture of the rest, which is ten times as quick."""

    def __init__(self) -> None:
        self.figure = Figure(figsize=(WIDTH, HEIGHT), dpi=DPI, facecolor="white")
        self.figure.set_layout_engine("none")  # Whatever the user's matplotlib settings say.
        self._agg: Any = FigureCanvasAgg(self.figure)
        self._backgrounds: dict[float, Any] = {}

    def shoot(self, moving: Iterable[Artist], readout: str, density: float) -> Image.Image:
        """Return the figure at `density` pixels a CSS pixel. The next shot overwrites it."""
        moving = sorted(moving, key=Artist.get_zorder)
        self.figure.set_dpi(DPI * density)
        if density not in self._backgrounds:
            for artist in moving:
                artist.set_animated(True)
            self._agg.draw()
            # Only the quick background and the latest sharp one are worth their memory.
            self._backgrounds = {d: saved for d, saved in self._backgrounds.items() if d == 1}
            self._backgrounds[density] = self._agg.copy_from_bbox(self.figure.bbox)
        self._agg.restore_region(self._backgrounds[density])
        for artist in moving:
            self.figure.draw_artist(artist)
        pixels = np.asarray(self._agg.buffer_rgba())
        write(pixels, readout, density)
        return Image.frombuffer("RGBX", pixels.shape[1::-1], pixels, "raw", "RGBX", 0, 1)


class Patcher:
    """Cuts each quick frame down to the rectangle that differs from the one before."""

    def __init__(self) -> None:
        self._last: Any = None

    def forget(self) -> None:
        """Note that the page now shows some other picture, so the next frame must be whole."""
        self._last = None

    def cut(self, image: Image.Image) -> tuple[Image.Image, list[int] | None]:
        """Return the part to send and its top left corner, which is None for a whole frame."""
        last = self._last
        self._last = np.frombuffer(image.tobytes(), np.uint32).reshape(image.height, image.width)
        if last is None:
            return image, None
        changed = last != self._last
        box = []
        for axis, size in enumerate(image.size):
            lines = np.flatnonzero(changed.any(axis=axis)).tolist() or [0]
            # On JPEG's own grid of 16 pixels, a patch leaves no seam.
            box.append((lines[0] // 16 * 16, min(size, lines[-1] // 16 * 16 + 16)))
        (left, right), (top, bottom) = box
        return image.crop((left, top, right, bottom)), [left, top]


def encode(image: Image.Image, *, sharp: bool) -> bytes:
    """Return a lossless PNG for a figure at rest, or a JPEG, which is far quicker, in motion."""
    file = io.BytesIO()
    if sharp:
        image.convert("RGB").save(file, "PNG", compress_level=1)
    else:
        image.save(file, "JPEG", quality=80)
    return file.getvalue()
