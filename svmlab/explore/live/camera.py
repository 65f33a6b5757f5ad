"""Turn a figure into a backdrop, into frames to paint over that, and into a still picture."""

import io
import textwrap
from collections.abc import Sequence
from typing import Any, cast

from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from PIL import Image

from svmlab.explore.live.recorder import Recorder, Shape
from svmlab.plots.style import CREAM, FONT, HEIGHT, INK, WIDTH

DPI = 100
SIZE = round(WIDTH * DPI), round(HEIGHT * DPI)  # in CSS pixels
_READOUT_FONT = FontProperties(family="DejaVu Sans", size=FONT)
_NOTE_FONT = FontProperties(family="DejaVu Sans", size=FONT - 1.5)


class _Heading(Artist):
    """The read-out, and any note, in the strip above the axes. A note of two lines takes it all.

    A `Text` would measure itself first, which takes far longer.
    """

    def __init__(self, readout: str, note: str) -> None:
        super().__init__()
        self._lines = [(readout, 17.5, _READOUT_FONT)]
        self._noted = bool(note)
        if note:
            lines = textwrap.wrap(note, 100, max_lines=2, placeholder=" …")
            lines = [readout, *lines][-2:]
            self._lines = list(zip(lines, (12.5, 26), 2 * [_NOTE_FONT], strict=True))

    def draw(self, renderer: RendererBase) -> None:
        gc, point = renderer.new_gc(), cast(float, renderer.points_to_pixels(1.0))
        width, height = renderer.get_canvas_width_height()
        if self._noted:
            gc.set_linewidth(0)
            strip = Affine2D().scale(width, -30.5 * point).translate(0, height)
            renderer.draw_path(gc, Path.unit_rectangle(), strip, to_rgba(CREAM))
        gc.set_foreground(INK)
        for text, down, font in self._lines:
            y = down * point if renderer.flipy() else height - down * point
            renderer.draw_text(gc, 9 * point, y, text, font, 0)


class Camera:
    """Holds a figure. Its `moving` artists are drawn over the rest, which never change."""

    def __init__(self) -> None:
        self.figure = Figure(figsize=(WIDTH, HEIGHT), dpi=DPI, facecolor="white")
        self.figure.set_layout_engine("none")  # Whatever the user's matplotlib settings say.
        self._agg: Any = FigureCanvasAgg(self.figure)
        self._recorder = Recorder(*SIZE, DPI)
        self.readout = self.note = ""

    def frame(self, moving: Sequence[Artist]) -> tuple[list[Shape], bytes]:
        """Return the shapes of the moving artists and the read-out, and their numbers."""
        return self._recorder.record(self._in_order(moving))

    def backdrop(self, moving: Sequence[Artist], density: float) -> bytes:
        """Return a PNG of everything else, at `density` pixels a CSS pixel."""
        file = io.BytesIO()
        self._shoot(moving, [], density).save(file, "PNG", compress_level=1)
        return file.getvalue()

    def still(self, moving: Sequence[Artist], density: float) -> Image.Image:
        """Return the whole picture."""
        return self._shoot(moving, self._in_order(moving), density)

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

    def _in_order(self, moving: Sequence[Artist]) -> list[Artist]:
        return [*sorted(moving, key=Artist.get_zorder), _Heading(self.readout, self.note)]


def _show(artists: Sequence[Artist], shown: bool) -> None:
    for artist in artists:
        artist.set_visible(shown)
