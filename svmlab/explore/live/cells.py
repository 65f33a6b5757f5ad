"""A live figure in its cell: closing it when the cell runs again, and keeping its picture."""

from collections.abc import Callable
from html import escape
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display_html

# For each cell: the run that made its figures, and how to close them.
_open: dict[str, tuple[str, list[Callable[[], None]]]] = {}


def close_on_rerun(close: Callable[[], None]) -> None:
    """Call `close` when a later run of this cell makes a live figure, so memory does not grow."""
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


def beside_still(still: dict[str, Any], name: str) -> dict[str, Any]:
    """Return what goes in one output with the widget. In VS Code, the picture gets its own.

    VS Code saves without a server, so no hook takes the dead widget out, and a front end may show
    an error in place of that output. canvas.js hides this picture while the figure is live.
    """
    if "__vsc_ipynb_file__" not in getattr(get_ipython(), "user_ns", {}):
        return still
    source, alt = f"data:image/png;base64,{still['image/png']}", escape(still["text/plain"])
    display_html(f'<img src="{source}" alt="{alt}" width="800" data-still="{name}">', raw=True)
    return {"text/plain": still["text/plain"]}
