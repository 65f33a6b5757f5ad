"""Run as much of a notebook as the book needs, and record its live figures."""

import base64
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

from lessons import Chapter, is_exercise, solution_of
from nbformat import NotebookNode

from svmlab._support.notebook_formats import LIVE_FIGURE, WIDGET_VIEW
from svmlab.classroom import complain
from svmlab.classroom.cell_metadata import has_tag
from svmlab.classroom.lecture import event_loop, figures, markup
from svmlab.classroom.lecture.running import Kernel, kernel_for
from svmlab.classroom.lecture.slides import Lesson
from svmlab.classroom.lecture.widgets_at_rest import at_rest

MOST_BYTES = 1_500_000  # of one recording, which a reader may load on a phone


@dataclass
class Run:
    """The ids of the cells whose figures were recorded, and whether nothing went wrong."""

    recorded: set[str] = field(default_factory=set)
    is_sound: bool = True


def run_for_reading(path: Path, notebook: NotebookNode, chapter: Chapter) -> Run:
    """Give new outputs to the cells that need them, and write each live figure's recording.

    Those cells are the ones with widgets, or all of them if any has never been run.
    """
    lesson = Lesson(path, deepcopy(notebook))
    wanted = lesson.code_cells()
    if not any(_was_never_run(lesson.cell(index)) for index in wanted):
        wanted = [index for index in wanted if any(map(_is_widget, lesson.cell(index).outputs))]
    if not wanted:
        return Run()

    for cell in lesson.notebook.cells:
        if is_exercise(cell):  # Some figures draw an exercise's function.
            cell.source = solution_of(cell) or cell.source
    run = Run()
    event_loop.run(_run_cells(lesson, set(wanted), chapter, run))
    for index in wanted:
        notebook.cells[index].outputs = lesson.cell(index).outputs
    return run


def _was_never_run(cell: NotebookNode) -> bool:
    return bool(cell.source.strip()) and cell.execution_count is None


def _is_widget(output: NotebookNode) -> bool:
    """Whether a stored output was a widget. Of a live figure, only a picture is stored."""
    return WIDGET_VIEW in output.get("data", {}) or LIVE_FIGURE in output.get("metadata", {})


async def _run_cells(lesson: Lesson, wanted: set[int], chapter: Chapter, run: Run) -> None:
    async with kernel_for(lesson) as kernel:
        for index in lesson.code_cells():
            if index > max(wanted):
                break
            await kernel.run_cell(index)
            cell = lesson.cell(index)
            may_fail = is_exercise(cell) or has_tag(cell, "raises-exception")
            if markup.failure_message(lesson, index) and not may_fail:
                run.is_sound = False
            cell.outputs = _without_controls(cell.outputs, kernel)
        # Recording moves a figure, so it waits until the cells that read the figure have run.
        for index in sorted(wanted):
            cell = lesson.cell(index)
            if not cell.outputs or not figures.is_live_figure(cell.outputs[-1]):
                continue
            try:
                await _record_figure(kernel, index, chapter)
                run.recorded.add(cell.id)
            except figures.RecordingError as error:
                complain(f"{lesson.place(index)}: its figure is a still picture. {error}")
                run.is_sound = False


def _without_controls(outputs: list[NotebookNode], kernel: Kernel) -> list[NotebookNode]:
    """Replace each widget that is not a live figure with what it shows."""
    resting = []
    for output in outputs:
        if figures.is_live_figure(output):
            resting.append(output)
        else:
            resting += at_rest(output, kernel.client.widget_state)
    return resting


async def _record_figure(kernel: Kernel, index: int, chapter: Chapter) -> None:
    if not await kernel.is_alive():
        raise figures.RecordingError("Its kernel has ended.")
    cell = kernel.lesson.cell(index)
    name = chapter.name_for(cell)
    recorded = await figures.record(kernel, index, cell.outputs[-1], name)
    if not recorded.script:
        raise figures.RecordingError("It starts with a message.")
    if len(recorded.script) > MOST_BYTES:
        size = f"{len(recorded.script):,} bytes"
        raise figures.RecordingError(f"Its recording takes {size}. Record fewer frames.")
    (chapter.static / f"{name}.png").write_bytes(base64.b64decode(recorded.first))
    (chapter.static / f"{name}.js").write_text(recorded.script, encoding="ascii")
