"""What a reader has done to a live figure, and the way back."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Generic, Self, TypeVar

from svmlab._support.arrays import Matrix, Unchecked, Vector

_MOST_UNDOS = 200


@dataclass(frozen=True, eq=False)
class State:
    """Everything that a reader can change. Each explorer adds its own fields.

    A control sets the field of the same name. Undo keeps the old states, so an array in a state is
    replaced and never edited.
    """

    def setting(self, name: str) -> Unchecked:
        """Return the value that the control of this name shows."""
        return getattr(self, name)

    def with_setting(self, name: str, value: Unchecked) -> Self:
        """Return a copy in which that control has a new value."""
        return replace(self, **{name: value})


@dataclass(frozen=True, eq=False)
class UsersState(State):
    """The state of a figure whose controls a user names, so that they cannot be fields."""

    settings: Mapping[str, Unchecked]

    def setting(self, name: str) -> Unchecked:
        """Return the value that the control of this name shows."""
        return self.settings[name]

    def with_setting(self, name: str, value: Unchecked) -> Self:
        """Return a copy in which that control has a new value."""
        return replace(self, settings={**self.settings, name: value})


StateT = TypeVar("StateT", bound=State)


def with_point_moved(P: Matrix, row: int, to: Vector) -> Matrix:
    """Return a copy of the positions P, of shape (N, 2), in which one row has a new position."""
    moved = P.copy()
    moved[row] = to
    return moved


class History(Generic[StateT]):
    """A figure's first state, its present one, and those that Undo returns to.

    Examples
    --------
    >>> history = History(UsersState({"C": 1}))
    >>> for C in 2, 3, 4:
    ...     history.change(history.present.with_setting("C", C), gesture="one slide")
    >>> history.undo()
    >>> history.present.setting("C")
    1
    """

    def __init__(self, first: StateT) -> None:
        self.first = first
        self.present = first
        self._earlier: deque[StateT] = deque(maxlen=_MOST_UNDOS)
        self._gesture: object = None

    @property
    def can_undo(self) -> bool:
        """Whether there is a change to take back."""
        return bool(self._earlier)

    def change(self, state: StateT, gesture: object = None) -> None:
        """Move to a state. Changes in a row with the same `gesture`, as in a drag, are one undo."""
        if state is self.present:
            return
        if gesture is None or gesture != self._gesture:
            self._earlier.append(self.present)
        self.present = state
        self._gesture = gesture

    def end_gesture(self) -> None:
        """Make the next change an undo of its own."""
        self._gesture = None

    def undo(self) -> None:
        """Take back the last change."""
        self.present = self._earlier.pop()
        self.end_gesture()

    def reset(self) -> None:
        """Return to the first state, as a change that can be undone."""
        self.change(self.first)
        self.end_gesture()

    def forget(self) -> None:
        """Drop the states that Undo would return to."""
        self._earlier.clear()
