"""Kernels that a program drives: for a deck, a handout or a submission.

This is the one module that depends on the inner workings of jupyter_client.
tests/classroom/test_libraries.py fails if they change.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from queue import Empty
from typing import Any, TypeAlias

import zmq
from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.kernelspec import find_kernel_specs
from jupyter_client.manager import AsyncKernelManager
from jupyter_client.session import Session
from nbformat import NotebookNode
from traitlets import Type
from traitlets.config import Config

# A message of Jupyter's protocol: its "header", its "content", and so on.
Message: TypeAlias = dict[str, Any]

# Encrypt a kernel's messages where possible, or other users of the machine could read them.
ENCRYPTION = "auto" if zmq.has("curve") else "disabled"

_LOOK_AGAIN_AFTER = 0.25  # seconds

# This class has one name in jupyter_client 7, which Colab has, and another in 8.
_UsualChannel = AsyncKernelClient.shell_channel_class.default_value


class _WatchfulChannel(_UsualChannel):  # type: ignore[misc, valid-type]
    """A channel that misses no reply.

    When a cell has an Output widget, nbclient writes to the socket while it waits for a reply. The
    write can swallow the signal that the reply has arrived. So instead of waiting for ever, this
    channel looks again every so often.
    """

    async def get_msg(self, timeout: float | None = None) -> Message:
        receive: Callable[[float], Awaitable[Message]] = super().get_msg
        if timeout is not None:
            return await receive(timeout)
        while True:
            with suppress(Empty):
                return await receive(_LOOK_AGAIN_AFTER)


class _Client(AsyncKernelClient):
    shell_channel_class = Type(_WatchfulChannel)


def manager_for(notebook: NotebookNode) -> AsyncKernelManager:
    """Return a manager of the notebook's own kind of kernel, or of Python's if that is missing."""
    name = notebook.metadata.get("kernelspec", {}).get("name")
    if name not in find_kernel_specs():
        name = "python3"
    return AsyncKernelManager(
        kernel_name=name,
        client_factory=_Client,
        config=Config(KernelManager={"transport_encryption": ENCRYPTION}),
    )


def another_client(manager: AsyncKernelManager) -> AsyncKernelClient:
    """Return a second client of a running kernel."""
    # A kernel tells its clients apart by their sessions, and a manager would share its own.
    return manager.client(session=Session(key=manager.session.key))
