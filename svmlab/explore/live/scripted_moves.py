"""Work a live figure without a pointer, for a lesson's folded answer and for a recording.

A *move* is a pair, as a lesson's metadata writes it:

    ["C", 0.1]        Set the control of that name. For a menu, the value may be None.
    [4, [2.6, 0.6]]   Drag handle 4 to that data position.
    [4, None]         Click handle 4.
    ["Step", None]    Click the button with that text.
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from svmlab._support.arrays import Unchecked
from svmlab.explore.live.figure import LiveFigure
from svmlab.explore.live.state import StateT
from svmlab.plots.page import picture

Moves: TypeAlias = Sequence[tuple[int | str, Unchecked]]

CLICK = None  # As the second half of a move, this clicks a handle or a button.


def make(figure: LiveFigure[StateT], what: int | str, to: Unchecked) -> None:
    """Change the figure's state by one move."""
    if isinstance(what, int):
        if to is CLICK:
            figure.click_handle(what)
        else:
            figure.move_handle(what, np.array(to, dtype=float))
    elif what in figure.controls:
        figure.set_control(what, to)
    else:
        figure.click_button(what)


def picture_after(figure: LiveFigure[StateT], moves: Moves, density: float) -> str:
    """Make the moves, and return the figure as a PNG in base 64, at `density` pixels a CSS pixel.

    Examples
    --------
    >>> from svmlab import explore
    >>> figure = explore.saddle()
    >>> png = picture_after(figure, [("r", 2), (0, [1, 0.5])], density=1)
    >>> figure.readout
    'w = 1.00     α = 0.50     L = 0.50     the saddle!'
    """
    for what, to in moves:
        make(figure, what, to)
    data, _metadata = picture(figure.render_still(density), density, alt="")
    return str(data["image/png"])
