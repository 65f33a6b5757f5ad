"""One showing of a live deck: its lessons' kernels, and the page's two sockets.

Voilà's script draws the widgets, and expects one kernel. A `Show` plays that part. It passes on
the widgets' messages from all its kernels, and sends each answer to the widget's own kernel.
"""

import asyncio
import json
import uuid
from contextlib import suppress
from typing import Any

from jupyter_client.jsonutil import json_default
from jupyter_client.session import Session
from jupyter_server.services.kernels.connection.base import serialize_binary_message
from tornado.websocket import WebSocketClosedError

from svmlab.classroom import complain
from svmlab.classroom.lecture import markup, page, running
from svmlab.classroom.lecture.plan import Lecture
from svmlab.classroom.lecture.slides import Lesson

_HEAD_START = 15  # Seconds that a lesson has to itself. An endless one must not hold up the rest.
_REPLIES: dict[str, dict[str, Any]] = {
    "kernel_info_request": {"protocol_version": "5.3", "language_info": {"name": "python"}},
    "comm_info_request": {"comms": {}},
}


class Outbox:
    """Keeps messages until a socket is there to take them."""

    def __init__(self) -> None:
        self._socket: Any = None
        self._held: list[str | bytes] = []

    def open(self, socket: Any) -> None:
        """Send what has been kept, and all that follows, to this socket."""
        self._socket, held, self._held = socket, self._held, []
        for message in held:
            self.send(message)

    def send(self, message: str | bytes) -> None:
        """Send a message, or keep it."""
        with suppress(WebSocketClosedError):
            if self._socket:
                sent = self._socket.write_message(message, binary=isinstance(message, bytes))
                return sent.add_done_callback(lambda done: done.cancelled() or done.exception())  # type: ignore[no-any-return]
        self._held.append(message)


class Show:
    """Starts running when it is made. `outputs` gets each cell's HTML, and `widgets` the rest."""

    def __init__(self, lecture: Lecture) -> None:
        self.id, self.outputs, self.widgets = str(uuid.uuid4()), Outbox(), Outbox()
        self._lecture, self._session = lecture, Session()
        self._owners: dict[str, Any] = {}
        lessons = running.to_run(lecture)
        self.cell_count = sum(len(running.code_cells(lesson)) for lesson in lessons)
        turns = [asyncio.Event() for _ in range(len(lessons) + 1)]
        turns[0].set()
        self._tasks = list(map(asyncio.create_task, map(self._run, lessons, turns, turns[1:])))

    async def end(self) -> None:
        """Stop the kernels."""
        tasks, self._tasks = self._tasks, []
        while tasks := [task for task in tasks if task.cancel()]:
            await asyncio.wait(tasks, timeout=5)

    async def _run(self, lesson: Lesson, turn: asyncio.Event, following: asyncio.Event) -> None:
        await turn.wait()
        asyncio.get_running_loop().call_later(_HEAD_START, following.set)
        waiting = running.code_cells(lesson)
        try:
            async with running.kernel_for(lesson) as client, asyncio.TaskGroup() as group:
                line = client.km.client(session=Session(key=client.km.session.key))
                try:
                    line.start_channels(hb=False, stdin=False, control=False)
                    await line.wait_for_ready()
                    group.create_task(self._relay(line))
                    while waiting:
                        await running.run_cell(client, lesson, waiting[0])
                        self._report(lesson, waiting.pop(0))
                    client.kc.stop_channels()
                    following.set()
                    await asyncio.Event().wait()
                finally:
                    line.stop_channels()
        except Exception as error:
            complain(failure := f"{lesson.path.name} could not be run: {error!r}")
            following.set()
            for index in waiting:
                self._report(lesson, index, failure)

    def _report(self, lesson: Lesson, index: int, failure: str = "") -> None:
        report = {
            "cell": page.cell_name(self._lecture, lesson, index),
            "html": "" if failure else markup.outputs(lesson, index, live=True),
            "failure": failure or markup.failure(lesson, index),
        }
        self.outputs.send(json.dumps(report))

    async def _relay(self, line: Any) -> None:
        while True:
            message = await line.get_iopub_msg()
            kind, cause = message["msg_type"], message["parent_header"].get("msg_type", "")
            if kind == "comm_open":
                self._owners[message["content"]["comm_id"]] = line
            busy = message["content"].get("execution_state") == "busy"
            if kind.startswith("comm_") or (cause.startswith("comm_") and not busy):
                self.widgets.send(self._packed(message, "iopub"))

    def receive(self, message: dict[str, Any]) -> list[str | bytes]:
        """Take a message from the page, and return any replies. It can run no code."""
        header, content = message["header"], message["content"]
        kind = header["msg_type"]
        if kind in ("comm_msg", "comm_close") and content["comm_id"] in self._owners:
            self._owners[content["comm_id"]].shell_channel.send(message)
            return []

        def reply(kind: str, content: dict[str, Any], channel: str = "iopub") -> str | bytes:
            return self._packed(self._session.msg(kind, content, parent=header), channel)

        replies = []
        if kind in _REPLIES:
            name = kind.replace("request", "reply")
            replies.append(reply(name, _REPLIES[kind] | {"status": "ok"}, message["channel"]))
        elif kind == "comm_open":  # It asks for the widgets that were made before the page was.
            replies.append(reply("comm_close", {"comm_id": content["comm_id"], "data": {}}))
        return [*replies, reply("status", {"execution_state": "idle"})]

    def _packed(self, message: dict[str, Any], channel: str) -> str | bytes:
        # The page takes a change of session for a restart, and drops the messages before it.
        message |= {"channel": channel, "header": message["header"] | {"session": self.id}}
        if message.get("buffers"):
            return bytes(serialize_binary_message(message))
        return json.dumps(message, default=json_default)
