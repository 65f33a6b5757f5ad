"""The base of every explorer: a state, a picture of it, and the ways to change it."""

import re
import textwrap
import time
from collections import deque
from collections.abc import Callable, Sized
from functools import partial
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from svmlab.arrays import Matrix, Vector
from svmlab.explore import controls
from svmlab.explore.camera import Camera
from svmlab.explore.canvas import Canvas
from svmlab.explore.cells import close_on_rerun
from svmlab.explore.pointer import Pointer, fractions
from svmlab.plots import marks
from svmlab.plots.page import Panels, lay_out, picture
from svmlab.plots.style import FONT, GREY, INK
from svmlab.threads import one_thread

WIDGET_MIME = "application/vnd.jupyter.widget-view+json"
_NOTE: dict[str, Any] = {"boxstyle": "round,pad=0.4", "facecolor": "#FFF8DC", "edgecolor": GREY}


class LiveFigure:
    """A figure that follows the pointer. Show it by making it the last line of a cell.

    Attributes
    ----------
    controls : its sliders and toggles, by name. Setting one's `value` redraws the figure.
    readout : the line of numbers above the picture.
    message : the note shown in the picture when something is wrong, or "".
    widget : the ipywidget, for use in a layout of your own.

    An explorer sets up `self._axes`, calls `_start`, and overrides the four methods that follow it.
    """

    _most_rows = 10_000  # Lower where each row has a mark of its own, or the work grows faster.

    def __init__(self, alt: str, panels: Panels = 1, X: Any = ()) -> None:
        shape = getattr(X, "shape", None) or (len(X) if isinstance(X, Sized) else 0,)
        if shape[0] > self._most_rows:
            raise ValueError(
                f"This figure takes up to {self._most_rows:,} rows, but X has {shape[0]:,}. Take a "
                f"sample, such as X[::{shape[0] // 200}] and y[::{shape[0] // 200}]. If you "
                "expected fewer, another cell may have given the name X to other data."
            )
        self.controls: dict[str, Any] = {}
        self.readout = self.message = ""
        self._alt = alt
        self._camera = Camera()
        self._axes = lay_out(self._camera.figure, panels)
        self._ax = self._axes[0]
        self._state: dict[str, Any] = {}
        self._history: deque[dict[str, Any]] = deque(maxlen=200)
        self._gesture: object = None  # All changes of one drag or one slider are one undo.
        self._held: tuple[int, Axes, Pointer] | None = None
        self._moving: list[Artist] = []
        self._restoring = self._closed = False
        self._sliding, self._asked_at = "", 0.0

    def _start(self, state: dict[str, Any], tools: tuple[Any, ...] = (), **inputs: Any) -> None:
        """Go live. The state is `state` and the value of each input; `tools` are not part of it."""
        self.controls.update(inputs)
        self._inputs = inputs
        self._state = self._first = state | {name: c.value for name, c in inputs.items()}
        for ax in self._axes:
            ax.set_autoscale_on(False)
            ax.apply_aspect()
        self._solve()
        self._redraw(resting=True)
        shapes, numbers = self._camera.frame(self._moving, self.readout)
        backdrop = self._camera.backdrop(self._moving, 1)
        poster = {"shapes": shapes, "numbers": numbers, "backdrop": backdrop}
        self._canvas = Canvas(alt=self._alt, poster=poster)
        self._canvas.on_msg(self._receive)
        for name, control in inputs.items():
            control.observe(partial(self._control_moved, name), "value")
        buttons = [self._button("Undo", self.undo), self._button("Reset", self.reset)]
        rows = [[*inputs.values()], [*tools, *buttons]] if tools else [[*inputs.values(), *buttons]]
        bars = [widgets.HBox(row).add_class("svmlab-controls") for row in rows]
        self.widget = widgets.VBox([self._canvas, *bars]).add_class("svmlab-figure")
        close_on_rerun(self.close)

    def _solve(self) -> None:
        """Work out whatever follows from `self._state`, and set `message` if that fails."""

    def _draw(self) -> str:
        """Add this frame's marks to the axes, and return the read-out."""
        raise NotImplementedError

    def _handles(self) -> list[tuple[Axes, Matrix]]:
        """Return the positions that can be dragged, for each of the axes that has some."""
        return []

    def _drag(self, handle: int, to: Vector) -> dict[str, Any]:
        """Return the entries of the state that change when a handle is moved."""
        raise NotImplementedError

    def undo(self) -> None:
        """Take back the last drag, edit, slider move or reset."""
        if self._history:
            self._state, self._gesture, self._held = self._history.pop(), None, None
            self._publish()

    def reset(self) -> None:
        """Return to the first state. This can be undone."""
        self._change(self._first, gesture=object())
        self._held = None
        self._publish()

    def close(self) -> None:
        """Free the picture and the widgets. The numbers stay readable."""
        if not self._closed:
            self._closed = True
            controls.close(self.widget)
            self._history.clear()
            self._canvas.poster = {}
            del self._camera, self._axes, self._ax, self._moving

    def _change(self, changes: dict[str, Any], gesture: object) -> None:
        if gesture != self._gesture:
            self._history.append(self._state)
        self._state, self._gesture = self._state | changes, gesture

    def _control_moved(self, name: str, change: Any) -> None:
        if not self._restoring:
            self._change({name: change["new"]}, gesture=name)
            self._publish()

    def _press(self, pointer: Pointer) -> None:
        """Take hold of the handle under the pointer, if there is one."""
        handle = pointer.nearest(self._handle_fractions())
        owners = [ax for ax, P in self._handles() for _ in P]
        self._held = None if handle is None else (handle, owners[handle], pointer)

    def _handle_fractions(self) -> Matrix:
        return np.vstack([np.empty((0, 2)), *(fractions(ax, P) for ax, P in self._handles())])

    def _apply(self, phase: str, **event: Any) -> None:
        if phase == "slide":
            sliders = [(n, c) for n, c in self._inputs.items() if hasattr(c, "step")]
            self._sliding, control = sliders[event["slider"]]
            self._change({self._sliding: controls.value_at(control, event["at"])}, self._sliding)
        elif phase == "down":
            self._press(Pointer(**event))
        elif phase == "up":
            self._held = None
        elif self._held:
            handle, ax, press = self._held
            self._change(self._drag(handle, Pointer(**event).position(ax)), gesture=press)

    def _receive(self, _widget: Any, request: dict[str, Any], _buffers: Any) -> None:
        before, self._asked_at = self._state, time.perf_counter()
        try:
            for event in request["events"]:
                self._apply(**event)
            if self._state is not before:
                self._publish(request["view"])
            elif request.get("rest"):
                self._send(request["view"], rest=True, density=request.get("density", 0))
            else:
                self._canvas.send({"view": request["view"]})
        except BaseException:
            self._canvas.send({"view": request["view"]})  # Or the page would wait for ever.
            raise
        finally:
            self._sliding = ""

    def _publish(self, view: float | None = None) -> None:
        """Bring the controls, the answer and the picture into line with the state."""
        self._restoring = True
        for name, control in self._inputs.items():
            if name != self._sliding:  # The knob in the user's hand is ahead of the state.
                control.value = self._state[name]
        self._restoring, self.message = False, ""
        with one_thread():  # A spinning BLAS thread would take the browser's core.
            self._solve()
            if not self._closed:
                self._send(view)

    def _redraw(self, *, resting: bool) -> None:
        self._resting = resting
        marks.retire(self._moving)
        figure = self._camera.figure
        fixed = set(self._visible())
        try:
            self.readout = re.sub(r"(?<!e)-(?=\d)", "−", self._draw())
        finally:
            self._moving = [artist for artist in self._visible() if artist not in fixed]
        style: dict[str, Any] = {"fontsize": FONT, "color": INK, "parse_math": False, "zorder": 10}
        if self.message:
            middle = (self._ax.get_position().x0 + self._axes[-1].get_position().x1) / 2
            text = textwrap.fill(self.message, 58)
            self._moving.append(
                figure.text(middle, 0.87, text, ha="center", va="top", bbox=_NOTE, **style)
            )

    def _visible(self) -> list[Artist]:
        return [artist for ax in self._axes for artist in ax.get_children() if artist.get_visible()]

    def _send(self, view: float | None, *, rest: bool = False, density: float = 0) -> None:
        """Send a frame: drawn finely and with its handles at `rest`; with a backdrop if asked."""
        self._redraw(resting=rest)
        shapes, numbers = self._camera.frame(self._moving, self.readout)
        header: dict[str, Any] = {"view": view, "shapes": shapes, "rest": rest, "density": density}
        header["readout"] = f"{self.readout} {self.message}".strip()
        if rest:
            header["handles"] = self._handle_fractions().round(4).tolist()
        elif view is not None:
            header["ms"] = 1000 * (time.perf_counter() - self._asked_at)
        backdrop = [self._camera.backdrop(self._moving, density)] if density else []
        self._canvas.send(header, [numbers, *backdrop])

    @staticmethod
    def _button(text: str, action: Callable[[], None]) -> Any:
        button = widgets.Button(description=text)
        button.on_click(lambda _: action())
        return button

    def __repr__(self) -> str:
        return f"Live figure. {self._alt}"

    def _repr_mimebundle_(self, **_options: Any) -> Any:
        """Offer the widget, and a still picture for wherever there is no kernel."""
        if self._closed:
            return {"text/plain": "This live figure is closed. Run the cell that made it again."}
        hint = self._camera.figure.text(
            0.992,
            0.955,
            "To drag, run all cells to here",
            ha="right",
            fontsize=FONT - 3,
            bbox=_NOTE,
            zorder=10,
        )
        data, metadata = picture(
            self._camera.still([*self._moving, hint], self.readout, 2), 2, repr(self)
        )
        hint.remove()
        view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        return data | {WIDGET_MIME: view}, metadata
