"""Turn a figure into a backdrop, into frames to paint over that, and into a still picture."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from PIL import Image

from svmlab.explore.recorder import Recorder, Shape
from svmlab.plots.style import FONT, HEIGHT, INK, WIDTH

DPI = 100
SIZE = round(WIDTH * DPI), round(HEIGHT * DPI)  # in CSS pixels
_READOUT_FONT = FontProperties(family="DejaVu Sans", size=FONT)


class _Readout(Artist):
    """One line across the top. A `Text` would measure itself first, which takes far longer."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self._text = text

    def draw(self, renderer: RendererBase) -> None:
        gc = renderer.new_gc()
        gc.set_foreground(INK)
        x, y = np.asarray(renderer.points_to_pixels(np.array([9, 17.5]))).tolist()
        if not renderer.flipy():
            y = renderer.get_canvas_width_height()[1] - y
        renderer.draw_text(gc, x, y, self._text, _READOUT_FONT, 0)


class Camera:
    """Holds a figure. Its `moving` artists are drawn over the rest, which never change."""

    def __init__(self) -> None:
        self.figure = Figure(figsize=(WIDTH, HEIGHT), dpi=DPI, facecolor="white")
        self.figure.set_layout_engine("none")  # Whatever the user's matplotlib settings say.
        self._agg: Any = FigureCanvasAgg(self.figure)
        self._recorder = Recorder(*SIZE, DPI)

    def frame(self, moving: Sequence[Artist], readout: str) -> tuple[list[Shape], bytes]:
        """Return the shapes of the moving artists and the read-out, and their numbers."""
        return self._recorder.record(_in_order(moving, readout))

    def backdrop(self, moving: Sequence[Artist], density: float) -> bytes:
        """Return a PNG of everything else, at `density` pixels a CSS pixel."""
        file = io.BytesIO()
        self._shoot(moving, [], density).save(file, "PNG", compress_level=1)
        return file.getvalue()

    def still(self, moving: Sequence[Artist], readout: str, density: float) -> Image.Image:
        """Return the whole picture."""
        return self._shoot(moving, _in_order(moving, readout), density)

    def _shoot(self, moving: Sequence[Artist], over: list[Artist], density: float) -> Image.Image:
        self.figure.set_dpi(DPI * density)
        try:
            _show(moving, False)
            self._agg.draw()
            _show(moving, True)
            for artist in over:
                artist.draw(self._agg.get_renderer())
            pixels = self._agg.buffer_rgba()
            return Image.frombytes("RGBA", pixels.shape[1::-1], pixels.tobytes()).convert("RGB")
        finally:
            _show(moving, True)
            self.figure.set_dpi(DPI)


def _in_order(moving: Sequence[Artist], readout: str) -> list[Artist]:
    return [*sorted(moving, key=Artist.get_zorder), _Readout(readout)]


def _show(artists: Sequence[Artist], shown: bool) -> None:
    for artist in artists:
        artist.set_visible(shown)
