"""How numba compiles the pieces of the loop. Each name here is a decorator."""

from collections.abc import Callable
from typing import TypeVar

from numba import njit

from svmlab._support.arrays import Unchecked

Function = TypeVar("Function", bound=Callable[..., object])


def _compiled_with(**options: Unchecked) -> Callable[[Function], Function]:
    return njit(**options)  # type: ignore[return-value]


# Python never calls a piece, so numba need not spend time on a way in for it.
# Dividing by zero gives infinity, as in NumPy.
_PIECE = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}

# "contract" lets a product and a sum be one instruction, and "reassoc" lets a sum be reordered.
compiled = _compiled_with(**_PIECE, fastmath={"contract"})
summed_in_any_order = _compiled_with(**_PIECE, fastmath={"contract", "reassoc"})
inlined = _compiled_with(inline="always")
