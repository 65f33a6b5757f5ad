"""Stand in for the names that would wait for typing, end the kernel, or flood the page."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager


@contextmanager
def unattended(function: object) -> Iterator[None]:
    """Replace `exit`, `quit`, `input` and `display` among a function's globals, for a while."""
    names = getattr(function, "__globals__", {})
    stand_ins = _stand_ins_for(names)
    originals = {name: names[name] for name in stand_ins if name in names}
    names.update(stand_ins)
    try:
        yield
    finally:
        for name in stand_ins:
            names.pop(name, None)
        names.update(originals)


def _stand_ins_for(names: Mapping[str, object]) -> dict[str, Callable[..., object]]:
    """Return the stand-ins. A student's own `input` or `display` is left alone."""
    stand_ins: dict[str, Callable[..., object]] = {}
    # IPython puts its own `exit` and `quit` among the globals, and they end the kernel. `sys.exit`
    # only raises SystemExit, which a trial catches.
    for name in "exit", "quit":
        if callable(names.get(name)):
            stand_ins[name] = sys.exit
    if "input" not in names:
        stand_ins["input"] = _no_input
    if "display" not in names or _is_from_ipython(names["display"]):
        stand_ins["display"] = _display_as_text
    return stand_ins


def _no_input(_prompt: object = "") -> str:
    raise RuntimeError("nobody can type while it is checked. Use the function's arguments")


def _display_as_text(*values: object, **_options: object) -> None:
    print(*values, sep="\n")


def _is_from_ipython(value: object) -> bool:
    module = str(getattr(value, "__module__", ""))
    return module.partition(".")[0] == "IPython"
