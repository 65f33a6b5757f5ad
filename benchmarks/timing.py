"""Time work that may take microseconds or minutes."""

import time
from collections.abc import Callable


def best_time(work: Callable[[], object], *, within: float) -> float:
    """Return the best time, in seconds, of as many runs as start `within` that many seconds."""
    times: list[float] = []
    while sum(times) < within:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)
