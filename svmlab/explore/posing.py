"""Work a live figure without a pointer, for the picture in a lesson's folded answer."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from svmlab.explore.figure import LiveFigure
from svmlab.plots.page import picture

_DENSITY = 1.25  # Markdown cannot give a picture a width, so it shows at its own size.


def picture_after(figure: LiveFigure, moves: Sequence[Sequence[Any]]) -> str:
    """Make the moves, and return the figure as a PNG in base 64.

    A move is a control's name and its new value, or a handle's number and its new position.
    """
    for what, to in moves:
        if isinstance(what, str):
            figure.controls[what].value = to
        else:
            figure._change(figure._drag(what, np.array(to, dtype=float)), gesture=object())
            figure._publish()
    figure._redraw(resting=True)
    still = figure._camera.still(figure._moving, figure.readout, _DENSITY)
    return str(picture(still, _DENSITY, "")[0]["image/png"])
