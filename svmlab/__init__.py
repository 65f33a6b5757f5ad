"""Support vector machines, solved exactly and drawn live: the companion to the svmlab course."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from svmlab import datasets, formulations, kernels, refine
from svmlab.errors import NotPSDError, NotSeparableError
from svmlab.models import SVC, SVR

if TYPE_CHECKING:
    from svmlab import explore, plots
    from svmlab.exercises import check, solution

__all__ = [
    "SVC",
    "SVR",
    "NotPSDError",
    "NotSeparableError",
    "check",
    "datasets",
    "explore",
    "formulations",
    "kernels",
    "plots",
    "refine",
    "solution",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that fitting a model imports neither matplotlib nor the widgets.
    if name in ("explore", "plots"):
        return import_module(f"svmlab.{name}")
    if name in ("check", "solution"):
        return getattr(import_module("svmlab.exercises"), name)
    raise AttributeError(f"module 'svmlab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
