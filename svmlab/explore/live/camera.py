"""Turn a figure into a backdrop, into frames to paint over that, and into a still picture."""

import io
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from PIL import Image

from svmlab.explore.live.heading import Heading
from svmlab.explore.live.recorder import Recorder, Shape
from svmlab.plots import marks
from svmlab.plots.page import Panels, lay_out
from svmlab.plots.style import DPI, FONT, HEIGHT, NOTE, STORED_DENSITY, WIDTH

SIZE = round(WIDTH * DPI), round(HEIGHT * DPI)  # in CSS pixels. input.js has the same.

_HINT_HEIGHT = 26  # of the strip that a still picture gains for its hint, in CSS pixels
_HINT_RIGHT = 0.99  # where the hint ends, as a share of the width


@dataclass(frozen=True)
class Frame:
    """The moving part of one picture.

    Attributes
    ----------
    shapes, numbers : what painter.js paints, as `Recorder.record` returns it.
    text : the read-out and any note, for those who cannot see them.
    """

    shapes: list[Shape]
    numbers: bytes
    text: str


class Camera:
    """Holds a matplotlib figure, and knows which of its artists move.

    Whatever is added to the `axes` between `begin_frame` and `end_frame` moves, and lasts for that
    frame only. The rest never changes.
    """

    def __init__(self, panels: Panels) -> None:
        self.figure = Figure(figsize=(WIDTH, HEIGHT), dpi=DPI, facecolor="white")
        self.figure.set_layout_engine("none")  # Whatever the user's matplotlib settings say.
        self._agg = FigureCanvasAgg(self.figure)
        self.axes = lay_out(self.figure, panels)
        self.readout = ""
        self.note = ""
        self._recorder = Recorder(*SIZE, DPI)
        self._fixed: set[Artist] = set()
        self._moving: list[Artist] = []

    def begin_frame(self) -> None:
        """Take the last frame's artists off show."""
        marks.retire(self._moving)
        self._fixed = set(self._visible())

    def wipe_frame(self) -> None:
        """Take off what has been added since `begin_frame`."""
        marks.retire(self._added())

    def end_frame(self, readout: str, note: str) -> None:
        """Take what has been added as the moving artists, with this text above them."""
        marks.keep_in_view(self._added())  # This may add more.
        self._moving = self._added()
        self.readout = readout
        self.note = note

    def frame(self) -> Frame:
        """Return the moving artists and the text, as shapes."""
        shapes, numbers = self._recorder.record(self._foreground())
        return Frame(shapes, numbers, text=f"{self.readout} {self.note}".strip())

    def backdrop(self, density: float) -> bytes:
        """Return a PNG of everything else, at `density` pixels a CSS pixel."""
        file = io.BytesIO()
        self._shoot(density, foreground=[]).save(file, "PNG", compress_level=1)
        return file.getvalue()

    def still(self, density: float) -> Image.Image:
        """Return the whole picture, at `density` pixels a CSS pixel."""
        return self._shoot(density, self._foreground())

    def still_with_hint(self, words: str) -> Image.Image:
        """Return the whole picture, sharp, with some words below it, where they cover nothing."""
        picture = self.still(STORED_DENSITY)
        strip = _hint_strip(words)
        both = Image.new("RGB", (picture.width, picture.height + strip.height))
        both.paste(picture, (0, 0))
        both.paste(strip, (0, picture.height))
        return both

    def _visible(self) -> list[Artist]:
        return [artist for ax in self.axes for artist in ax.get_children() if artist.get_visible()]

    def _added(self) -> list[Artist]:
        return [artist for artist in self._visible() if artist not in self._fixed]

    def _foreground(self) -> list[Artist]:
        """Return what is drawn over the backdrop, in order."""
        artists = sorted(self._moving, key=Artist.get_zorder)
        return [*artists, Heading(self.readout, self.note)]

    def _shoot(self, density: float, foreground: list[Artist]) -> Image.Image:
        self.figure.set_dpi(DPI * density)
        try:
            renderer = self._draw_fixed()
            for artist in foreground:
                artist.draw(renderer)
            pixels = np.asarray(renderer.buffer_rgba())  # type: ignore[no-untyped-call]
        finally:
            self.figure.set_dpi(DPI)
        return Image.fromarray(pixels).convert("RGB")

    def _draw_fixed(self) -> RendererAgg:
        """Draw all but the moving artists, and return the renderer that holds the pixels."""
        for artist in self._moving:
            artist.set_visible(False)
        try:
            self._agg.draw()  # type: ignore[no-untyped-call]
        finally:
            for artist in self._moving:
                artist.set_visible(True)
        renderer: RendererAgg = self._agg.renderer
        return renderer


def _hint_strip(words: str) -> Image.Image:
    """Return a white strip, as wide as a sharp picture, with the words in a badge at its right."""
    strip = Figure(figsize=(WIDTH, _HINT_HEIGHT / DPI), dpi=DPI * STORED_DENSITY, facecolor="white")
    strip.set_layout_engine("none")
    strip.text(_HINT_RIGHT, 0.5, words, ha="right", va="center", size=FONT - 3, bbox=NOTE)
    agg = FigureCanvasAgg(strip)
    agg.draw()  # type: ignore[no-untyped-call]
    pixels = np.asarray(agg.buffer_rgba())  # type: ignore[no-untyped-call]
    return Image.fromarray(pixels).convert("RGB")
