"""Run a lesson in a kernel of its own, so that nothing which came before can change it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from jupyter_client.kernelspec import find_kernel_specs
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat.v4 import new_output
from traitlets.config import Config

from svmlab.classroom import complain
from svmlab.classroom.lecture import markup
from svmlab.classroom.lecture.plan import Lecture
from svmlab.classroom.lecture.slides import Lesson
from svmlab.classroom.server import ENCRYPTION


def to_run(lecture: Lecture) -> list[Lesson]:
    """Return the lessons that have code on a slide that is shown, or in its notes."""
    cells = ((s.lesson, s.lesson.notebook.cells[k]) for s in lecture.slides for k in s.cells)
    return list(dict.fromkeys(lesson for lesson, cell in cells if cell.cell_type == "code"))


def code_cells(lesson: Lesson) -> list[int]:
    """Return the places of a lesson's code. All of it runs, shown or not."""
    return [k for k, cell in enumerate(lesson.notebook.cells) if cell.cell_type == "code"]


@asynccontextmanager
async def kernel_for(lesson: Lesson) -> AsyncIterator[Any]:
    """Yield a client of a new kernel, in the lesson's folder."""
    name = lesson.notebook.metadata.get("kernelspec", {}).get("name")
    manager = AsyncKernelManager(
        kernel_name=name if name in find_kernel_specs() else "python3",
        config=Config(KernelManager={"transport_encryption": ENCRYPTION}),
    )
    client = NotebookClient(lesson.notebook, manager, allow_errors=True, coalesce_streams=True)
    try:
        await client.async_start_new_kernel(cwd=lesson.path.parent)
        await client.async_start_new_kernel_client()
        yield client
    finally:
        if client.kc:
            client.kc.stop_channels()
        with suppress(RuntimeError):  # It had not started.
            await manager.shutdown_kernel(now=True)


async def run_cell(client: Any, lesson: Lesson, index: int) -> None:
    """Give a cell its outputs. A failure is one of those, and is also named in the terminal."""
    cell = lesson.notebook.cells[index]
    cell.outputs, alive = [], await client.km.is_alive()
    try:
        if not alive:
            raise DeadKernelError
        await client.async_execute_cell(cell, index)
    except DeadKernelError:
        why = "the kernel ended, perhaps for lack of memory" if alive else "it was not run"
        cell.outputs = [new_output("error", ename="DeadKernel", evalue=why, traceback=[])]
    if alive and (failure := markup.failure(lesson, index)):
        complain(failure)
