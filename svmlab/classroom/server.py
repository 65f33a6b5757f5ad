"""What the two servers share."""

import webbrowser
from threading import Thread
from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection


class NoDelayConnection(ZMQChannelsWebsocketConnection):
    """A kernel websocket that sends at once.

    By default TCP holds a small message back until the last is acknowledged, and the browser
    delays that by 40 ms. It caps a live figure near 20 frames a second.
    """

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()


def announce(url: str, open_browser: bool) -> None:
    """Print the address, and open it if asked to."""
    print(f"\nOpen this address in a browser:\n\n    {url}\n\nPress Ctrl-C to stop.", flush=True)
    if open_browser:
        Thread(target=webbrowser.open, args=(url,), daemon=True).start()
