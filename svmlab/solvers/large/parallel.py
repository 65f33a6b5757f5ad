"""Share independent pieces of work among the processor's cores.

The pieces are cut without regard to the number of cores, and each has a BLAS of one thread. So the
answer is the same to the last bit on any number of cores.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from threading import Lock
from typing import TypeVar

import numpy as np

from svmlab.solvers.large.threads import one_thread

Piece = TypeVar("Piece")
Result = TypeVar("Result")

_MOST_THREADS = 4  # More would queue for Python's interpreter, and each needs memory for its piece.
_cores = Lock()


def in_parallel(work: Callable[[Piece], Result], pieces: Sequence[Piece]) -> list[Result]:
    """Return `work(piece)` for each piece. After an error or Ctrl-C, no further piece is begun."""
    with one_thread() as allowed, _claim_on_cores() as ours:
        n_threads = min(allowed, len(pieces), _MOST_THREADS)
        if n_threads < 2 or not ours:
            return [work(piece) for piece in pieces]
        same_warnings = partial(np.seterr, **np.geterr())
        pool = ThreadPoolExecutor(n_threads, initializer=same_warnings)
        try:
            return list(pool.map(work, pieces))
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def _claim_on_cores() -> Iterator[bool]:
    """Yield whether the cores are ours. They are not within a piece, or during another fit's."""
    claimed = _cores.acquire(blocking=False)
    try:
        yield claimed
    finally:
        if claimed:
            _cores.release()
