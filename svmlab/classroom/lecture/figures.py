"""Have a lesson's kernel record its live figures, for a handout or for the book."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from nbformat import NotebookNode

from svmlab._support.notebook_formats import WIDGET_VIEW
from svmlab.classroom.lecture.running import Kernel


class RecordingError(Exception):
    """A figure failed while it was being moved."""


@dataclass(frozen=True)
class RecordedFigure:
    """What stands for a live figure where there is no kernel.

    Attributes
    ----------
    first : a PNG, in base 64, of the figure as it starts.
    after_moves : the same, after the moves that were asked for.
    script : the recording, as JavaScript for player.js, or "" if there is none.
    """

    first: str
    after_moves: str
    script: str


def is_live_figure(output: NotebookNode) -> bool:
    """Whether a fresh output is a live figure: a widget that comes with a picture of itself."""
    data = output.get("data", {})
    return WIDGET_VIEW in data and "image/png" in data


async def record(
    kernel: Kernel, index: int, figure: NotebookNode, name: str, moves: Sequence[object] = ()
) -> RecordedFigure:
    """Record a live figure among the outputs of a cell. The figure cannot be used afterwards.

    The cell's `record` metadata chooses the frames. player.js finds the recording by `name`. If
    `name` is "", only the two pictures are made. May raise `RecordingError`.
    """
    arguments = {
        "model": figure.data[WIDGET_VIEW]["model_id"],
        "name": name,
        "moves": list(moves),
        "scenes": kernel.lesson.cell(index).metadata.get("record"),
    }
    outputs = await kernel.run_code(
        "from svmlab.explore.live.recording import for_a_file\n"
        f"display(for_a_file(**{arguments!r}), raw=True)"
    )
    for output in outputs:
        if output.output_type == "error":
            raise RecordingError(output.evalue)
    reply = outputs[-1].data["application/json"]
    return RecordedFigure(
        first=reply["first"], after_moves=reply["after_moves"], script=reply["script"]
    )


def player(name: str, script_url: str, picture_url: str, alt: str) -> str:
    """Return the HTML for a recording. It shows the picture until player.js has loaded it."""
    return (
        f'<div class="svmlab-recorded" data-recording="{name}" data-src="{script_url}">'
        f'<img src="{picture_url}" alt="{escape(alt)}"></div>'
    )
