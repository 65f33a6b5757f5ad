"""The base of explorers whose points can be dragged, with a machine refitted for every frame."""

from typing import Any, Generic, TypeVar

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from svmlab.arrays import Labels, Matrix, Vector
from svmlab.blame import collected_warnings
from svmlab.certificate import format_gap
from svmlab.errors import NotSeparableError
from svmlab.explore.figure import LiveFigure
from svmlab.models import SVC, SVR
from svmlab.models.base import machine_of
from svmlab.plots import marks
from svmlab.plots.machines import draw_classifier, draw_regressor
from svmlab.plots.page import Panels, frame
from svmlab.plots.sample import Sample, targets, two_classes

Model = TypeVar("Model", SVC, SVR)


class Fitted(LiveFigure, Generic[Model]):
    """A live figure of data and the machine fitted to them.

    Attributes
    ----------
    X, y : copies of the data as they are now; a DataFrame and a Series if they came as such.
    model : the machine fitted to them, or None while there can be none.

    The state holds the positions on the page, `P`, and their classes, `y`.
    """

    _impossible: str

    def __init__(self, X: Any, y: Any, sample: Sample, alt: str, panels: Panels) -> None:
        super().__init__(alt, panels, X)
        self.model: Model | None = None
        self._sample, self._data = sample, {"P": sample.P, "y": sample.y}
        self._columns = X.columns if isinstance(X, pd.DataFrame) else None
        self._series = {"name": y.name} if isinstance(y, pd.Series) else None
        self._conflict: list[int] = []
        self._last: Model | None = None

    def _machine(self) -> Model:
        """Return the unfitted machine that the state describes."""
        raise NotImplementedError

    def _arrays(self) -> tuple[Matrix, Labels]:
        raise NotImplementedError

    @property
    def X(self) -> Any:
        X = self._arrays()[0].copy()
        return X if self._columns is None else pd.DataFrame(X, columns=self._columns)

    @property
    def y(self) -> Any:
        y = self._arrays()[1].copy()
        return y if self._series is None else pd.Series(y, **self._series)

    def _solve(self) -> None:
        model, (X, y), self._conflict = self._machine(), self._arrays(), []
        with collected_warnings() as caught:
            try:
                self._last = model.fit(X, y, start=self._last)
            except NotSeparableError as error:
                self.message, self._conflict = self._impossible, list(error.rows)
            except ValueError as error:
                self.message = str(error) if len(y) else "There are no points. Add some, or undo."
        if caught and not self.message:
            self.message = caught[0]
        if self._columns is not None and all(isinstance(name, str) for name in self._columns):
            model.feature_names_in_ = np.array(self._columns, dtype=object)
        # Set last, and once: JupyterLab may run a cell that reads it while this frame is made.
        self.model = model if self._last is model else None

    def _handles(self) -> list[tuple[Axes, Matrix]]:
        return [(self._ax, self._state["P"])]

    def _drag(self, handle: int, to: Vector) -> dict[str, Any]:
        P = self._state["P"].copy()
        P[handle] = to
        return {"P": P}

    def _draw_unsolved(self) -> str:
        marks.mark(self._ax, "wrong", self._state["P"][self._conflict])
        return self._summary("")

    def _summary(self, size: str) -> str:
        """Return the usual read-out. `size` is the figure's own first item."""
        if self.model is None:
            return "no solution"
        count, bound = len(self.model.support_), np.count_nonzero(machine_of(self.model).bound)
        gap = format_gap(self.model.certificate_.gap)
        return f"{size}     {count} support vectors ({bound} bound)     gap {gap}"


class FittedClassifier(Fitted[SVC]):
    """Two classes in the plane. The machine is the linear hard margin unless overridden."""

    _impossible = "No hard margin exists: the crossed points conflict. Drag one back, or undo."

    def __init__(self, X: Any, y: Any, alt: str, panels: Panels = 1) -> None:
        super().__init__(X, y, two_classes(X, y), alt, panels)
        frame(self._ax, self._sample.P, self._sample.names, equal=True)

    def _machine(self) -> SVC:
        return SVC(C=np.inf, kernel="linear")

    def _arrays(self) -> tuple[Matrix, Labels]:
        return self._state["P"], self._sample.labels[(self._state["y"] + 1) // 2]

    def _draw(self) -> str:
        P, y = self._state["P"], self._state["y"]
        if self.model is None:
            marks.classes(self._ax, P, y)
            return self._draw_unsolved()
        draw_classifier(self._ax, self.model, P, y, detail=2 if self._resting else 1)
        return self._summary(f"margin Δ = {self.model.margin_:.3g}".replace("inf", "∞"))


class FittedRegressor(Fitted[SVR]):
    """Targets against one input."""

    _impossible = "No hard tube exists: it cannot hold all the crossed points. Widen ε, or undo."

    def __init__(self, X: Any, y: Any, alt: str, panels: Panels = 1) -> None:
        super().__init__(X, y, targets(X, y), alt, panels)
        frame(self._ax, self._sample.P, self._sample.names, equal=False)

    def _arrays(self) -> tuple[Matrix, Labels]:
        return self._state["P"][:, :1], self._state["P"][:, 1]

    def _draw(self) -> str:
        P = self._state["P"]
        if self.model is None:
            marks.mark(self._ax, "target", P, **marks.sized("target", len(P)))
            return self._draw_unsolved()
        draw_regressor(self._ax, self.model, P)
        return self._summary(
            f"ε = {self.model.epsilon:.3g}    1/‖w‖ = {self.model.margin_:.3g}".replace("inf", "∞")
        )
