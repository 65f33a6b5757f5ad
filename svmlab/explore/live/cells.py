"""Close a cell's earlier live figures when it runs again, so that memory does not grow."""

from collections.abc import Callable

from IPython.core.getipython import get_ipython

# For each cell: the run that made its figures, and how to close them.
_open: dict[str, tuple[str, list[Callable[[], None]]]] = {}


def close_on_rerun(close: Callable[[], None]) -> None:
    """Call `close` when a later run of the present cell makes a live figure."""
    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if kernel else {}
    if "code" not in request.get("content", {}):
        return
    # A front end that sends no cell id is taken to rerun a cell when it sends the same code.
    cell = request["metadata"].get("cellId") or request["content"]["code"]
    run = request["header"]["msg_id"]
    last_run, closers = _open.get(cell, (run, []))
    while last_run != run and closers:
        closers.pop()()
    _open[cell] = run, [*closers, close]
