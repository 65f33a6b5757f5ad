"""Notice when an answer hands its work to a ready-made solver."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

_SOLVERS = {
    "svmlab.models": "svmlab's own machine",
    "svmlab.solvers": "svmlab's own solver",
    "sklearn.svm": "scikit-learn's machine",
    "cvxopt": "cvxopt",
    "scipy.optimize": "SciPy's optimiser",
}


@contextmanager
def solvers_called() -> Iterator[list[str]]:
    """Yield a list that gains a solver's name when any of its code is entered."""
    found: list[str] = []

    def notice(frame: FrameType, event: str, _argument: Any) -> None:
        module = frame.f_globals.get("__name__", "") if event == "call" else ""
        if not found and module.startswith(tuple(_SOLVERS)):
            found.extend(name for prefix, name in _SOLVERS.items() if module.startswith(prefix))

    before = sys.getprofile()
    sys.setprofile(notice)
    try:
        yield found
    finally:
        sys.setprofile(before)
