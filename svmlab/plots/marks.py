"""Put named marks on axes. None of these changes the limits, and all are cheap enough to redo
for every frame of a live figure. Each artist's `gid` is its name, for tests to find it by.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch, PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from svmlab.arrays import Labels, Matrix, Vector
from svmlab.plots.style import FONT, INK, MARKS, SHADES


def mark(ax: Axes, name: str, points: ArrayLike, **changes: Any) -> None:
    """Draw markers at the points, or a line through them, as the name's style has it."""
    x, y = np.reshape(points, (-1, 2)).T
    if len(x):
        ax.add_artist(Line2D(x, y, gid=name, **{**MARKS[name], **changes}))


def strokes(ax: Axes, name: str, lines: Iterable[ArrayLike], **changes: Any) -> None:
    """Draw several separate lines, as one artist."""
    gap = np.full((1, 2), np.nan)
    pieces = [piece for line in lines for piece in (np.asarray(line), gap)]
    mark(ax, name, np.concatenate(pieces) if pieces else [], **changes)


def shade(ax: Axes, name: str, outline: Path | ArrayLike) -> None:
    """Fill a region, behind everything else."""
    path = outline if isinstance(outline, Path) else Path(np.reshape(outline, (-1, 2)))
    if len(path):
        ax.add_artist(PathPatch(path, gid=name, facecolor=SHADES[name], lw=0, zorder=0.5))


def classes(ax: Axes, X: Matrix, y: Labels) -> None:
    """Draw points whose labels are ±1."""
    mark(ax, "negative", X[y < 0], **sized("negative", len(X)))
    mark(ax, "positive", X[y > 0], **sized("positive", len(X)))


def sized(name: str, n_points: int) -> dict[str, float]:
    """Return the change of style that keeps a crowd of markers apart."""
    scale = float(np.clip((70 / max(n_points, 1)) ** 0.25, 0.6, 1))
    return {"ms": MARKS[name]["ms"] * scale, "mew": MARKS[name]["mew"] * scale}


def arrow(ax: Axes, start: Vector, end: Vector, colour: str = INK, gid: str = "arrow") -> None:
    """Draw an arrow whose tip is exactly at `end`."""
    style: dict[str, Any] = {"arrowstyle": "-|>", "mutation_scale": 16, "shrinkA": 0, "shrinkB": 0}
    ends: Any = (tuple(start), tuple(end))
    ax.add_artist(FancyArrowPatch(*ends, color=colour, lw=2.2, zorder=6, gid=gid, **style))


def label(
    ax: Axes, text: str, at: ArrayLike, offset: tuple[float, float] = (9, 9), colour: str = INK
) -> None:
    """Write beside a point. The offset is in points, and its signs set the alignment."""
    x, y = np.ravel(at)
    across, up = (int(np.sign(step)) for step in offset)
    ax.annotate(
        text,
        (x, y),
        offset,
        textcoords="offset points",
        ha=("center", "left", "right")[across],
        va=("center", "bottom", "top")[up],
        color=colour,
        fontsize=FONT,
        zorder=9,
        parse_math=False,
    )


def legend(ax: Axes, entries: Mapping[str, str] | None = None, *, below: bool = False) -> None:
    """Explain the named marks, and any artist with a label, beside or below the axes."""
    handles, texts = ax.get_legend_handles_labels()
    named = [
        Line2D([], [], **MARKS[name]) if name in MARKS else Patch(color=SHADES[name])
        for name in entries or {}
    ]
    texts = [*(entries or {}).values(), *texts]
    place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1.01, 1), "labelspacing": 0.8}
    if below:
        place = {"loc": "lower center", "bbox_to_anchor": (0.5, 0), "ncols": len(texts)}
        place |= {"bbox_transform": ax.figure.transFigure, "columnspacing": 1.2}
    key = ax.legend(
        [*named, *handles],
        texts,
        frameon=False,
        fontsize=FONT - 1,
        handlelength=1.7,
        handletextpad=0.5,
        borderaxespad=0.1,
        **place,
    )
    for text in key.get_texts():
        text.set_parse_math(False)  # A class called "$x$" shows as typed.
