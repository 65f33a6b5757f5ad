"""What an exercise is: inputs to try, the right answer, and the slips worth recognising."""

import copy
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

import numpy as np

Function = Callable[..., Any]


@dataclass(frozen=True)
class Exercise:
    """One function for the student to write.

    Attributes
    ----------
    name : the function's name, unique across the course.
    cases : for each short description, the arguments by name, in the function's order.
    right : returns a right answer.
    also : return other answers that a fair reading of the task can give.
    slips : for each hint, the wrong function that earns it.
    hint : what to say when the answer is wrong in some other way.
    moral : what to say when it is right.
    judge : for exercises with many right answers. It takes an answer and the arguments, and
        returns what is wrong with the answer, or "".
    by_hand : the exercise is to write a solver, so an answer may not call one.
    """

    name: str
    cases: Mapping[str, Mapping[str, Any]]
    right: Function
    moral: str
    hint: str = ""
    also: Sequence[Function] = ()
    slips: Mapping[str, Function] = field(default_factory=dict)
    judge: Callable[..., str] | None = None
    tolerance: float = 1e-7
    by_hand: bool = False

    def fault(self, function: Function, answer: Any, arguments: Mapping[str, Any]) -> str:
        """Return what is wrong with the answer that a function gave, or "" if it is right."""
        if self.judge is not None:
            return self.judge(answer, *arguments.values())
        expected = call(self.right, arguments)
        fair = [expected, *(call(other, arguments) for other in self.also)]
        if any(self._same(answer, right) for right in fair):
            return ""
        hints = [h for h, slip in self.slips.items() if self._same(answer, call(slip, arguments))]
        if len(hints) > 1:  # Slips that agree on this input are told apart by the others.
            hints.sort(key=lambda hint: -self._agreements(function, self.slips[hint]))
        pair = isinstance(expected, tuple) and len(expected) == 2
        if pair and self._same(answer, expected[::-1]):
            hints.append("Those are the right two things, in the other order.")
        hint = hints[0] if hints else _wrong_form(answer, expected) or self.hint
        return f"It should be {show(expected)}. {hint}"

    def _agreements(self, function: Function, slip: Function) -> int:
        count = 0
        for arguments in self.cases.values():
            with suppress(Exception):  # A second fault is reported once the first is mended.
                count += self._same(call(function, arguments), call(slip, arguments))
        return count

    def _same(self, answer: Any, expected: Any) -> bool:
        if _wrong_form(answer, expected):
            return False
        if isinstance(expected, tuple):
            return all(map(self._same, answer, expected))
        if _is_text(expected):
            return _words(answer) == _words(expected)
        answer, expected = (np.squeeze(np.asarray(v, dtype=float)) for v in (answer, expected))
        return bool(
            np.allclose(answer, expected, rtol=self.tolerance, atol=self.tolerance, equal_nan=True)
        )


def call(function: Function, arguments: Mapping[str, Any]) -> Any:
    """Call on copies, so that a function that works in place spoils no later check."""
    with np.errstate(all="ignore"):  # A nan is reported as an answer, with a hint.
        return function(*copy.deepcopy(list(arguments.values())))


def numbers(answer: Any) -> Any:
    """Return the answer as a float array without its axes of length 1, or None if it is not one."""
    try:
        return np.squeeze(np.asarray(answer, dtype=float))
    except (TypeError, ValueError):
        return None


def two_parts(answer: Any) -> tuple[Any, Any]:
    """Return the `numbers` of an answer that is a pair, or else None twice."""
    if isinstance(answer, tuple | list) and len(answer) == 2:
        return numbers(answer[0]), numbers(answer[1])
    return None, None


def show(value: Any) -> str:
    """Return a value on one line, rounded, and cut short if it is long."""
    if isinstance(value, tuple):
        return f"({', '.join(map(show, value))})"
    if isinstance(value, FunctionType):
        return value.__name__
    if isinstance(value, list) or getattr(value, "shape", ()) != ():
        items = [show(item) for item in (value if isinstance(value, list) else np.asarray(value))]
        return f"[{', '.join(items if len(items) <= 8 else [*items[:4], '…'])}]"
    if isinstance(value, float | np.floating):
        return f"{round(float(value), 12) + 0.0:.5g}"
    return repr(value.item() if isinstance(value, np.generic) else value)


def _words(value: Any) -> list[str]:
    return [str(word) for word in np.asarray(value, dtype=object).ravel()]


def _is_text(value: Any) -> bool:
    return np.asarray(value).dtype.kind == "U"


def _wrong_form(answer: Any, expected: Any) -> str:
    if isinstance(expected, tuple):
        sized = isinstance(answer, tuple | list) or getattr(answer, "shape", ()) != ()
        if not sized or len(answer) != len(expected):
            return f"Return {len(expected)} things, separated by commas."
        return next(filter(None, map(_wrong_form, answer, expected)), "")
    if _is_text(expected):
        return "" if isinstance(answer, str | list | tuple | np.ndarray) else "Return text."
    given, wanted = numbers(answer), numbers(expected)
    if given is None:
        return "Return numbers."
    if given.shape != wanted.shape:
        sizes = [f"shape {a.shape}" if a.ndim else "a single number" for a in (wanted, given)]
        return "Expected {}, but got {}.".format(*sizes)
    return ""
