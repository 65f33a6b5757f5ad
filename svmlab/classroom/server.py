"""What the two servers share."""

import asyncio
import atexit
import json
import tempfile
import webbrowser
from collections.abc import Coroutine
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Any

import zmq
from jupyter_core.paths import jupyter_runtime_dir
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from tornado.ioloop import IOLoop

# Of the traffic between server and kernel, which other users of the machine could otherwise read.
ENCRYPTION = "auto" if zmq.has("curve") else "disabled"
_BUSY_AFTER = 0.3  # seconds


class LiveConnection(ZMQChannelsWebsocketConnection):
    """A kernel websocket that keeps up with a live figure."""

    _busy: Any = None

    def connect(self) -> Any:
        # By default TCP holds a small message back until the last is acknowledged, and the
        # browser delays that by 40 ms. It caps a live figure near 20 frames a second.
        self.websocket_handler.set_nodelay(True)
        return super().connect()

    def handle_outgoing_message(self, stream: str, outgoing_msg: list[Any]) -> None:
        """Report the kernel busy with a widget's message only if it stays busy.

        JupyterLab redraws its toolbars and its icon at each change between busy and idle, and
        that costs more than a frame does.
        """
        parts: Any = self.session.feed_identities(outgoing_msg)[1]
        header, parent, _, content = parts[1:5]
        send = partial(super().handle_outgoing_message, stream, outgoing_msg)
        if json.loads(header)["msg_type"] != "status":
            return send()
        if self._busy is not None:
            IOLoop.current().remove_timeout(self._busy)
        if json.loads(parent).get("msg_type") == "comm_msg" and b"busy" in content:
            self._busy = IOLoop.current().call_later(_BUSY_AFTER, send)
        else:
            send()


def announce(url: str, open_browser: bool) -> None:
    """Print the address, and open it if asked to."""
    print(f"\nOpen this address in a browser:\n\n    {url}\n\nPress Ctrl-C to stop.", flush=True)
    if open_browser:
        Thread(target=webbrowser.open, args=(_redirect_to(url),), daemon=True).start()


def _redirect_to(url: str) -> str:
    """Return the address of a private file that leads there. Anyone can read a command line."""
    Path(jupyter_runtime_dir()).mkdir(0o700, parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(".html", "svmlab-open-", jupyter_runtime_dir())
    with open(handle, "w", encoding="utf-8") as file:
        file.write(f'<meta http-equiv="refresh" content="0;url={url}">')
    atexit.register(Path(name).unlink, missing_ok=True)
    return Path(name).absolute().as_uri()


def run(work: Coroutine[Any, Any, None]) -> None:
    """Run a coroutine on a loop that can watch a kernel's sockets, as Windows's own cannot."""
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(work)
