"""A live figure in its cell: closing it when the cell runs again, and the output that shows it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape

from IPython.core.getipython import get_ipython
from IPython.display import display_html
from PIL.Image import Image

from svmlab._support.notebook_formats import LIVE_FIGURE, WIDGET_VIEW
from svmlab.explore.live.camera import SIZE
from svmlab.explore.live.canvas import Canvas
from svmlab.plots.page import Bundle, picture
from svmlab.plots.style import STORED_DENSITY


@dataclass
class _Run:
    """One run of a cell: the id of its message, and how to close each figure that it made."""

    message_id: str
    closers: list[Callable[[], None]] = field(default_factory=list)


_last_runs: dict[str, _Run] = {}  # by cell


def close_on_rerun(close: Callable[[], None]) -> None:
    """Call `close` when a later run of this cell makes a live figure, so memory does not grow."""
    kernel = getattr(get_ipython(), "kernel", None)
    if kernel is None:
        return
    message = kernel.get_parent()
    if "code" not in message.get("content", {}):
        return  # No cell is running.
    # A front end that sends no cell id is taken to rerun a cell when it sends the same code.
    cell = message["metadata"].get("cellId") or message["content"]["code"]
    message_id = message["header"]["msg_id"]

    run = _last_runs.setdefault(cell, _Run(message_id))
    if run.message_id != message_id:
        while run.closers:
            close_earlier = run.closers.pop()
            close_earlier()
        run.message_id = message_id
    run.closers.append(close)


def output(widget_id: str, canvas: Canvas, still: Image, alt: str) -> tuple[Bundle, Bundle]:
    """Return the data and metadata that offer a widget, and a still picture in its place."""
    data, metadata = picture(still, STORED_DENSITY, alt)
    metadata[LIVE_FIGURE] = True
    if _in_vs_code():
        # VS Code saves without a server, so no hook takes the dead widget out, and a front end
        # may show an error in place of that output. So the picture gets an output of its own.
        _display_still(str(data["image/png"]), alt, canvas.name)
        data = {"text/plain": alt}
    widget_view = {"version_major": 2, "version_minor": 0, "model_id": widget_id}
    return {**data, WIDGET_VIEW: widget_view}, {**metadata, **canvas.output_metadata()}


def _in_vs_code() -> bool:
    return "__vsc_ipynb_file__" in getattr(get_ipython(), "user_ns", {})


def _display_still(png: str, alt: str, canvas_name: str) -> None:
    """Show a picture, given in base 64, that canvas.js hides while the figure is live."""
    width, _height = SIZE
    display_html(
        f'<img src="data:image/png;base64,{png}" alt="{escape(alt)}" width="{width}" '
        f'data-still="{canvas_name}">',
        raw=True,
    )
