"""What the page asks of a live figure. requests.js writes these messages."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from svmlab._support.arrays import Unchecked
from svmlab.explore.live.pointer import Pointer


@dataclass(frozen=True)
class Press:
    """A button or a finger has gone down."""

    pointer: Pointer


@dataclass(frozen=True)
class Move:
    """It has moved while down."""

    pointer: Pointer


@dataclass(frozen=True)
class Release:
    """It has come up."""


@dataclass(frozen=True)
class Slide:
    """A held knob has moved. The sliders are numbered in the order of the page."""

    slider: int
    position: float


@dataclass(frozen=True)
class Nudge:
    """Arrow keys have moved a handle by some strides, across and up."""

    handle: int
    strides: tuple[int, int]


@dataclass(frozen=True)
class Key:
    """Another key was pressed at a handle: "Enter", "+", "l" or "Delete"."""

    handle: int
    key: str


Event: TypeAlias = Press | Move | Release | Slide | Nudge | Key


@dataclass(frozen=True)
class Request:
    """One message from the page, which expects exactly one reply.

    Attributes
    ----------
    sender : which of the figure's views asks. All of them see the reply.
    events : what has happened since its last request.
    rest : whether it wants a finely drawn frame, because the pointer has come to rest.
    density : how sharp a new backdrop it wants, in pixels per CSS pixel. It is 0 if it wants none.
    arrived_at : when it was read, by `time.perf_counter`.
    """

    sender: float
    events: list[Event]
    rest: bool
    density: float
    arrived_at: float

    @property
    def is_typed(self) -> bool:
        """Whether any of the events came from the keyboard."""
        return any(isinstance(event, Nudge | Key) for event in self.events)


def read_request(message: Mapping[str, Unchecked]) -> Request:
    """Return the request that a message from the page holds."""
    return Request(
        sender=message["view"],
        events=[_read_event(event) for event in message["events"]],
        rest=message.get("rest", False),
        density=message.get("density", 0),
        arrived_at=time.perf_counter(),
    )


def _read_event(event: Mapping[str, Unchecked]) -> Event:
    match event["phase"]:
        case "down":
            return Press(Pointer(event["x"], event["y"], event["reach"]))
        case "move":
            return Move(Pointer(event["x"], event["y"]))
        case "up":
            return Release()
        case "slide":
            return Slide(event["slider"], event["at"])
        case "nudge":
            across, up = event["by"]
            return Nudge(event["handle"], (across, up))
        case "key":
            return Key(event["handle"], event["key"])
    raise ValueError(f"The page sent an event of an unknown kind: {event!r}.")
