"""Tell the page when a frame is taking long, so that it does not think that its kernel has gone."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

SLOW = 1.5  # seconds. notice.js waits longer than this before it doubts the kernel.


class _Waiting(NamedTuple):
    """When to show a notice, by `time.monotonic`, and the call that shows it."""

    due: float
    show: Callable[[], None]


class SlowNotice:
    """Watches one figure's frames. A drag's frames share a timer, since starting one is slow."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: _Waiting | None = None
        self._timer_is_running = False
        self._is_on_show = False

    @contextmanager
    def during(self, text: str, show: Callable[[str], None]) -> Iterator[None]:
        """If the `with` block is slow, call `show` with the text, and with "" when it ends."""
        with self._lock:
            self._waiting = _Waiting(time.monotonic() + SLOW, lambda: show(text))
            if not self._timer_is_running:
                self._start_timer(SLOW)
        try:
            yield
        finally:
            with self._lock:
                was_shown = self._is_on_show
                self._is_on_show = False
                self._waiting = None
            if was_shown:
                show("")

    def _start_timer(self, seconds: float) -> None:
        timer = threading.Timer(seconds, self._check)
        timer.daemon = True
        timer.start()
        self._timer_is_running = True

    def _check(self) -> None:
        with self._lock:
            self._timer_is_running = False
            if self._waiting is None:
                return
            seconds_left = self._waiting.due - time.monotonic()
            if seconds_left > 0:  # A later frame has begun.
                self._start_timer(seconds_left)
            else:
                self._waiting.show()
                self._is_on_show = True
                self._waiting = None
