"""Support vector machines, solved exactly and drawn live: the companion to the svmlab course.

>>> from svmlab import SVC
>>> model = SVC(kernel="linear").fit([[0, 0], [2, 0]], [-1, 1])
>>> model.predict([[3, 1]])
array([1])
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from svmlab._support.record import show_progress
from svmlab._support.shell import running_shell
from svmlab._support.tracebacks import shorten_tracebacks
from svmlab.errors import NotPSDError, NotSeparableError

if TYPE_CHECKING:
    from svmlab import datasets, explore, formulations, kernels, plots, problems, refine
    from svmlab.exercises import Exercise, check, solution
    from svmlab.models import SVC, SVR

__all__ = [
    "SVC",
    "SVR",
    "Exercise",
    "NotPSDError",
    "NotSeparableError",
    "check",
    "datasets",
    "explore",
    "formulations",
    "kernels",
    "plots",
    "problems",
    "refine",
    "show_progress",
    "solution",
]

# These, and the submodules, are loaded on first use. So fitting imports no plotting library, and
# the `svmlab` command and Jupyter's kernel start without NumPy.
_HOMES = {
    "SVC": "svmlab.models",
    "SVR": "svmlab.models",
    "Exercise": "svmlab.exercises",
    "check": "svmlab.exercises",
    "solution": "svmlab.exercises",
}

_shell = running_shell()
if _shell is not None:
    shorten_tracebacks(_shell)


def __getattr__(name: str) -> object:
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    is_public = name.isidentifier() and not name.startswith("_")
    if is_public and find_spec(f"svmlab.{name}"):
        return import_module(f"svmlab.{name}")
    raise AttributeError(f"module 'svmlab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
