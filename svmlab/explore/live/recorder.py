"""A matplotlib renderer that lists shapes for painter.js to paint, and makes no pixels itself.

Filling pixels, compressing them and unpacking them again would take longer than the fit does.
A list of shapes is also smaller than a picture, and sharp on any screen.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_hex
from matplotlib.font_manager import FontProperties, weight_dict
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform
from numpy.typing import ArrayLike

Shape = dict[str, Any]


class Recorder(RendererBase):
    """Records lines, fills, markers, text and images. Hatching and curved clipping are ignored.

    Lengths are in the figure's pixels, from its lower left. Arrays go into one block of float32
    numbers, and a shape holds the range of each of its own.
    """

    def __init__(self, width: int, height: int, dpi: float) -> None:
        super().__init__()
        self.width, self.height, self.dpi = width, height, dpi
        self._shapes: list[Shape] = []
        self._numbers = bytearray()

    def record(self, artists: Iterable[Artist]) -> tuple[list[Shape], bytes]:
        """Return the artists' shapes, in order, and the numbers that those refer to."""
        self._shapes, self._numbers = [], bytearray()
        for artist in artists:
            artist.draw(self)
        return self._shapes, bytes(self._numbers)

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        # A browser is slow to dash a line that runs far outside the picture.
        within = (0, 0, self.width, self.height) if rgbFace is None else None
        self._add(gc, "path", self._outline(path, transform, within), self._pen(gc, rgbFace))

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        spots = {"spots": self._keep(trans.transform(path.vertices))}
        self._add(
            gc, "markers", self._outline(marker_path, marker_trans), self._pen(gc, rgbFace), spots
        )

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        if ismath or angle:
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)  # It arrives as a path.
            return
        at, font = [float(x), float(y)], _font(prop, self.points_to_pixels(1))
        self._add(gc, "text", {"text": s, "at": at, "font": font, "fill": _colour(gc.get_rgb())})

    def draw_image(
        self, gc: GraphicsContextBase, x: float, y: float, im: Any, transform: Any = None
    ) -> None:
        rows, columns = np.shape(im)[:2]
        square = (transform or Affine2D().scale(columns, rows)) + Affine2D().translate(x, y)
        place = square.get_matrix()[:2].T.ravel().tolist()  # It maps the unit square to the page.
        self._add(gc, "image", {"pixels": self._keep(im), "columns": columns, "place": place})

    def option_scale_image(self) -> bool:
        return True

    def flipy(self) -> bool:
        return False

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def points_to_pixels(self, points: Any) -> Any:
        return points * self.dpi / 72

    def _add(self, gc: GraphicsContextBase, kind: str, *parts: Shape) -> None:
        box = gc.get_clip_rectangle()
        shape = {"kind": kind, "clip": None if box is None else box.get_points().ravel().tolist()}
        for part in parts:
            shape |= part
        self._shapes.append(shape)

    def _keep(self, values: ArrayLike) -> list[int]:
        first = len(self._numbers) // 4
        self._numbers += np.asarray(values, "<f4").tobytes()
        return [first, len(self._numbers) // 4]

    def _outline(self, path: Path, transform: Transform, within: Any = None) -> Shape:
        clean: Any = path.cleaned(transform, remove_nans=True, clip=within, curves=True)
        return {"codes": self._keep(clean.codes), "points": self._keep(clean.vertices)}

    def _pen(self, gc: GraphicsContextBase, face: Any) -> Shape:
        if face is not None and (gc.get_forced_alpha() or len(face) == 3):
            face = (*face[:3], gc.get_alpha())
        pixels = self.points_to_pixels
        pen = {
            "fillStyle": None if face is None else _colour(tuple(face)),
            "strokeStyle": _colour(gc.get_rgb()) if gc.get_linewidth() else None,
            "lineWidth": pixels(gc.get_linewidth()),
            "lineCap": gc.get_capstyle().replace("projecting", "square"),
            "lineJoin": gc.get_joinstyle(),
        }
        offset, dashes = gc.get_dashes()
        lengths = [] if dashes is None else [pixels(length) for length in np.ravel(dashes).tolist()]
        return {"pen": pen | {"lineDashOffset": pixels(offset or 0)}, "dashes": lengths}


@lru_cache(maxsize=16)
def _font(font: FontProperties, pixels_a_point: float) -> str:
    weight = weight_dict.get(str(font.get_weight()), font.get_weight())  # CSS has no "light".
    size = font.get_size_in_points() * pixels_a_point
    return f'{font.get_style()} {weight} {size:.2f}px "{font.get_name()}"'


@lru_cache(maxsize=256)
def _colour(rgba: Any) -> str | None:
    return to_hex(rgba, keep_alpha=True) if rgba[3] else None
