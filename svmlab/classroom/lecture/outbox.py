"""Send messages to a page that may not be listening yet."""

from asyncio import Future

from tornado.websocket import WebSocketClosedError, WebSocketHandler


class Outbox:
    """Keeps messages until a socket is there to take them."""

    def __init__(self) -> None:
        self._socket: WebSocketHandler | None = None
        self._kept: list[str | bytes] = []

    def open(self, socket: WebSocketHandler) -> None:
        """Send what has been kept, and all that follows, to this socket."""
        self._socket = socket
        backlog = self._kept
        self._kept = []
        for message in backlog:
            self.send(message)

    def send(self, message: str | bytes) -> None:
        """Send a message, or keep it."""
        if self._socket is None:
            self._kept.append(message)
            return
        try:
            sending = self._socket.write_message(message, binary=isinstance(message, bytes))
        except WebSocketClosedError:
            self._kept.append(message)
        else:
            sending.add_done_callback(_ignore_failure)

    def close(self, reason: str) -> None:
        """Tell the page that nothing more will come. The reason may take up to 123 bytes."""
        if self._socket:
            self._socket.close(reason=reason)


def _ignore_failure(sending: Future[None]) -> None:
    """Read a failed send's exception, so that asyncio does not log it. A page may simply close."""
    if not sending.cancelled():
        sending.exception()
