"""XOR, raised into a third dimension."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from svmlab import datasets
from svmlab.arrays import Matrix, Vector
from svmlab.explore import controls
from svmlab.explore.figure import LiveFigure
from svmlab.explore.pointer import Pointer
from svmlab.models import SVC
from svmlab.plots import marks
from svmlab.plots.page import frame
from svmlab.plots.style import GREY

_SQUARE = 1.25 * np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])


class Lift(LiveFigure):
    """See `lift`. `X` holds the lifted points, and `model` their hard margin, if there is one."""

    def __init__(self) -> None:
        super().__init__(
            "The four XOR points in three dimensions, two above a plane and two below."
        )
        frame(self._ax, np.array([[-2, -1.45], [2, 1.55]]), ("", ""), equal=True, pad=0.05)
        self._ax.set_axis_off()
        self._flat, self.y = datasets.xor()
        key = {"positive": "class +1", "negative": "class −1", "faint": "lifted square"}
        marks.legend(
            self._ax, key | {"measure": "separating\nplane", "boundary": "boundary,\nf = 0"}
        )
        self._start(
            {},
            lift=controls.slider("lift", 0.0, 0.0, 1.0, 0.01),
            turn=controls.slider("turn", 25, -180, 180, 1),
            tilt=controls.slider("tilt", 25, 0, 90, 1),
        )

    def _raised(self, P: Matrix) -> Matrix:
        return np.column_stack([P, self._state["lift"] * P[:, 0] * P[:, 1]])

    def _seen(self, P: ArrayLike) -> Matrix:
        """Project points in space on the page."""
        turn, tilt = np.radians([self._state["turn"], self._state["tilt"]])
        right = [np.cos(turn), -np.sin(turn), 0]
        up = [np.sin(turn) * np.sin(tilt), np.cos(turn) * np.sin(tilt), np.cos(tilt)]
        return np.asarray(np.asarray(P) @ np.transpose([right, up]))

    def _solve(self) -> None:
        self.X = self._raised(self._flat)
        machine = SVC(kernel="linear", C=np.inf)
        self.model = machine.fit(self.X, self.y) if self._state["lift"] > 0 else None

    def _press(self, pointer: Pointer) -> None:
        self._held, self._grip = (0, self._ax, pointer), (pointer.position(self._ax), self._state)

    def _drag(self, handle: int, to: Vector) -> dict[str, Any]:
        start, state = self._grip
        across, up = 40 * (to - start)
        turn = (round(state["turn"] + across) + 180) % 360 - 180
        return {"turn": turn, "tilt": int(np.clip(round(state["tilt"] - up), 0, 90))}

    def _draw(self) -> str:
        ax, steps = self._ax, np.linspace(-1, 1, 7)
        # x₁x₂ is straight along each axis, so the lifted plane is a net of straight lines.
        net = [np.array([[s, -1], [s, 1]])[:, ::flip] for s in steps for flip in (1, -1)]
        marks.strokes(
            ax, "faint", [self._seen(self._raised(line)) for line in net], color="#9AA2AB"
        )
        for name, tip in ("x₁", [1.6, 0, 0]), ("x₂", [0, 1.6, 0]), ("height", [0, 0, 1.4]):
            marks.mark(ax, "guide", self._seen(np.array([[0, 0, 0], tip])), lw=1.5)
            if np.linalg.norm(self._seen(tip)) > 0.3:  # Seen end-on, an axis has no length.
                marks.label(ax, name, self._seen(tip), (-3 if tip[2] else 3, 2), GREY)
        marks.strokes(ax, "guide", [self._seen([x, x * [1, 1, 0]]) for x in self.X], lw=2)
        for name, rows in ("negative", self.y < 0), ("positive", self.y > 0):
            marks.mark(ax, name, self._seen(self.X[rows]), ms=15)
        if self.model is None:
            return "height = 0      no plane separates the points"
        w, b = self.model.coef_[0], self.model.intercept_[0]
        plane = self._seen(np.column_stack([_SQUARE, -(_SQUARE @ w[:2] + b) / w[2]]))
        marks.mark(ax, "measure", plane)
        # The plane cuts the lifted square where x₁x₂ = 0.
        marks.strokes(ax, "boundary", [self._seen([-end, end]) for end in np.eye(2, 3)])
        height = f"height = {self._state['lift']:.2f} x₁x₂"
        return f"{height}      a plane fits, with margin {self.model.margin_:.2f}"


def lift() -> Lift:
    """Return a live view of XOR in space: raise the points by x₁x₂, and drag to turn the view."""
    return Lift()
