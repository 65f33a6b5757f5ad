"""Run asynchronous code that talks to kernels."""

import asyncio
from collections.abc import Coroutine


def run(work: Coroutine[object, object, None]) -> None:
    """Run a coroutine to its end, on a new event loop."""
    # The default loop on Windows cannot watch a kernel's sockets.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(work)
