"""An IPython extension for the kernels of `svmlab start`.

The kernel loads it at the start, so it works before the student has run a cell that imports svmlab.
"""

import json
import os
import symtable
import traceback
from functools import partial
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell

import svmlab
from svmlab._support import record
from svmlab._support.tracebacks import shorten_tracebacks
from svmlab._support.whose_code import is_users


def load_ipython_extension(shell: InteractiveShell) -> None:
    """Note which lesson is in use, and explain a name that an earlier cell would have defined."""
    # Jupyter names the notebook in this variable, and starts the kernel in the notebook's folder.
    file_name = Path(os.environ.get("JPY_SESSION_NAME", "")).name
    notebook = Path(file_name).absolute()
    shell.events.register("pre_run_cell", lambda _info: record.remember_lesson(notebook))
    shorten_tracebacks(shell, partial(what_to_run_first, notebook))


def what_to_run_first(notebook: Path, error: BaseException) -> str:
    """Return advice for a NameError that running another cell would mend, or ""."""
    if type(error) is not NameError:  # No other cell mends its subclass, UnboundLocalError.
        return ""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    if not frames or not is_users(frames[-1]):
        return ""

    name = error.name
    if any(name in _names_defined_by(source) for source in _saved_code(notebook)):
        return (
            f"NameError: `{name}` is not defined yet. Another cell defines it, and has not been "
            "run since the kernel started.\nClick this cell, and choose Run > Run All Above "
            "Selected Cell from the menu. Then run this cell again."
        )
    if name in svmlab.__all__:
        return f"NameError: `{name}` is not defined yet. Run this first: from svmlab import {name}"
    return ""


def _saved_code(notebook: Path) -> list[str]:
    """Return the source of each code cell."""
    try:
        cells = json.loads(notebook.read_bytes())["cells"]
        return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (OSError, ValueError, KeyError, TypeError):
        return []  # It is not saved yet, or not a notebook. The usual traceback will do.


def _names_defined_by(source: str) -> set[str]:
    try:
        symbols = symtable.symtable(source, "cell", "exec").get_symbols()
    except (SyntaxError, ValueError):
        return set()
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}
