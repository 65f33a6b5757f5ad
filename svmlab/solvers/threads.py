"""Keep the linear algebra libraries from fighting over the processor.

The wheels of NumPy, SciPy and cvxopt each bring their own BLAS, whose idle threads spin. On two
cores that doubles the time of a large fit, and makes a small one stutter.
"""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController

_WORTH_THREADS = 1000  # rows


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def threads_for(n_rows: int) -> AbstractContextManager[object]:
    """Return a context with one BLAS thread; on a large problem, for cvxopt's BLAS only."""
    paths = [library["filepath"] for library in _libraries().info()]
    held = [path for path in paths if n_rows < _WORTH_THREADS or "cvxopt" in path]
    context: AbstractContextManager[object] = _libraries().select(filepath=held).limit(limits=1)
    return context
