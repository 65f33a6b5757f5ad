"""Tell the user's code from that of svmlab and the libraries round it."""

import sys
import traceback
from collections.abc import Iterable
from types import FrameType

_LIBRARIES = {
    "svmlab",
    "anywidget",
    "cvxopt",
    "IPython",
    "ipywidgets",
    "joblib",
    "llvmlite",
    "matplotlib",
    "numba",
    "numpy",
    "pandas",
    "scipy",
    "sklearn",
    "threadpoolctl",
    "tqdm",
    "traitlets",
    *sys.stdlib_module_names,
}


def package_of(frame: FrameType) -> str:
    """Return the top-level package whose code a frame is running."""
    return _top_level(str(frame.f_globals.get("__name__")))


def is_users(frame: FrameType) -> bool:
    """Say whether a frame is the user's code, and not a library's."""
    return package_of(frame) not in _LIBRARIES


def is_users_object(thing: object) -> bool:
    """Say whether a function, or an object's class, is the user's and not a library's."""
    module = getattr(thing, "__module__", None) or "builtins"
    return _top_level(module) not in _LIBRARIES


def users_line(stack: Iterable[tuple[FrameType, int]]) -> str:
    """Return the last line of the user's code among frames and their line numbers, or ""."""
    users_places = [(frame, number) for frame, number in stack if is_users(frame)]
    if not users_places:
        return ""
    last = traceback.StackSummary.extract(users_places)[-1]
    return last.line or ""


def _top_level(module: str) -> str:
    return module.partition(".")[0]
