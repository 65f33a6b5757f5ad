"""Keep the linear algebra libraries from fighting over the processor.

The wheels of NumPy, SciPy and cvxopt each bring their own BLAS, whose idle threads spin. On two
cores that doubles the time of a large fit, and makes a small one stutter.
"""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController

_WORTH_THREADS = 1000  # rows


@cache
def _libraries(every: bool) -> ThreadpoolController:
    blas = ThreadpoolController().select(user_api="blas")
    paths = [library["filepath"] for library in blas.info()]
    return blas.select(filepath=[path for path in paths if every or "cvxopt" in path])


def threads_for(n_rows: int) -> AbstractContextManager[object]:
    """Return a context with one BLAS thread; on a large problem, for cvxopt's BLAS only."""
    context: AbstractContextManager[object] = _libraries(n_rows < _WORTH_THREADS).limit(limits=1)
    return context
