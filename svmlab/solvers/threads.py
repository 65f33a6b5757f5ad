"""Keep the linear algebra libraries from fighting over the processor.

The wheels of NumPy, SciPy and cvxopt each bring their own BLAS, whose idle threads spin. On two
cores that doubles the time of a large fit, and makes a small one stutter.
"""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


@cache
def _libraries(spared: str) -> ThreadpoolController:
    blas = ThreadpoolController().select(user_api="blas")
    paths = [library["filepath"] for library in blas.info()]
    if spared:
        # A wheel keeps its BLAS in, say, numpy.libs or numpy/.dylibs. Under conda they share one.
        own = [p for p in paths if f"{spared}.libs" in p or f"{spared}/.dylibs" in p]
        paths = [p for p in paths if p not in own] if own else []
    return blas.select(filepath=paths)


def one_thread(spared: str = "") -> AbstractContextManager[object]:
    """Return a context in which every BLAS has one thread, except the package `spared`'s."""
    context: AbstractContextManager[object] = _libraries(spared).limit(limits=1)
    return context
