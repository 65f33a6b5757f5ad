"""Time work that may take microseconds or minutes."""

import time
from collections.abc import Callable


def seconds_of(work: Callable[[], object]) -> float:
    """Return the time of one run, in seconds."""
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best_time(work: Callable[[], object], *, within: float) -> float:
    """Return the best time, in seconds, of as many runs as start `within` that many seconds."""
    times: list[float] = []
    while sum(times) < within:
        times.append(seconds_of(work))
    return min(times)
