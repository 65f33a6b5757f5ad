"""Say whether one typed answer is right, and if it is not, what to look at."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from svmlab._support.arrays import Unchecked
from svmlab._support.printing import Feedback
from svmlab.problems.choices import CHOICES, Choice
from svmlab.problems.typed_numbers import Number, read_numbers
from svmlab.problems.writing import joined

# A number, a vector, or a matrix as a tuple of its rows.
Answer: TypeAlias = Fraction | tuple["Answer", ...]
# Given some numbers, and how far each may have been rounded, it returns the nearest right answer.
Nearest: TypeAlias = Callable[[list[Fraction], list[Fraction]], list[Fraction]]

_PLACES = 3  # A decimal must be right to this many places, or more if the answer is tiny.
_CLOSE = 10  # A decimal within this many units of the last place has a fault of rounding.
_TWO_FIGURES = 10  # A value of this many units of the last place shows two figures.
# An answer's name says how it is read: as one of these, as one of the CHOICES, or as plain numbers.
_SHARES = {"bound", "error"}  # of the points
_UPPER_BOUNDS = {"bound"}  # These may start with "at most".
_ORDINALS = [
    "first", "second", "third", "fourth", "fifth", "sixth",
    "seventh", "eighth", "ninth", "tenth", "eleventh", "twelfth",
]  # fmt: skip
_BLANK = re.compile(r"[\s.…?,()\[\]]*")  # Nothing, or a placeholder such as (..., ...).
_AT_MOST = re.compile(r"^\s*(at most|<=|≤)", re.IGNORECASE)


def verdict(name: str, typed: Unchecked, right: Answer, nearest: Nearest | None = None) -> Feedback:
    """Judge what was typed for this name. `nearest` is needed if other answers are right too.

    >>> verdict("b", "3.4", right=Fraction(-17, 5)).text
    '✗ b has the wrong sign.'
    """
    text = _as_text(typed)
    if _BLANK.fullmatch(text):
        return Feedback(passed=False, text=f"○ {name} is waiting for you.")
    if name in CHOICES:
        fault = _fault_in_choice(CHOICES[name], text, right)
    else:
        fault = _fault_in_numbers(name, text, right, nearest)
    if fault:
        return Feedback(passed=False, text=f"✗ {name} {fault}")
    return Feedback(passed=True, text=f"✓ {name} is right.")


def _as_text(typed: Unchecked) -> str:
    """Return text as it is, and a number, a list or an array as it would be typed."""
    entries = []
    for entry in np.array(typed, dtype=object).flat:
        is_placeholder = entry is None or entry is Ellipsis
        entries.append("..." if is_placeholder else str(entry))
    return ", ".join(entries)


def _fault_in_choice(choice: Choice, text: str, right: Answer) -> str:
    """Return what is wrong, as the end of a sentence, or "" if nothing is."""
    option = choice.read(text)
    if option is None:
        return f"cannot be read. Give {choice.request}."
    return "" if option == right else "is not right."


def _fault_in_numbers(name: str, text: str, right: Answer, nearest: Nearest | None) -> str:
    """Return what is wrong, as the end of a sentence, or "" if nothing is."""
    right_array = np.array(right, dtype=object)
    shape = right_array.shape
    wanted: list[Fraction] = list(right_array.flat)
    if name in _UPPER_BOUNDS:
        text = _AT_MOST.sub("", text)
    given = read_numbers(text, count=len(wanted))
    if given is None:
        return "cannot be read. Give only numbers, fully worked out, such as 3, -2/5 or 0.25."
    if len(given) != len(wanted):
        return f"needs {_form(shape)}. You gave {len(given)}."

    places = _places_for(wanted)
    if nearest:
        room = [_room_for_rounding(number, places) for number in given]
        wanted = nearest([number.value for number in given], room)
    return _fault_in_values(name, given, wanted, places, shape)


def _fault_in_values(
    name: str, given: list[Number], wanted: list[Fraction], places: int, shape: tuple[int, ...]
) -> str:
    """Return the same, once there are as many numbers as are wanted."""
    wrong = [k for k, value in enumerate(wanted) if not _agrees(given[k], value, places)]
    if not wrong:
        return ""
    if name in _SHARES and given[0].value > 1:
        return "is a share of the points, from 0 to 1. Write 3 of 10 as 3/10, 0.3 or 30%."
    if all(_agrees(number, -value, places) for number, value in zip(given, wanted, strict=True)):
        return "has the wrong sign."
    if all(_is_close(given[k], wanted[k], places) for k in wrong):
        return f"is close. {_advice_on_rounding([given[k] for k in wrong], places)}"
    if len(wrong) == len(wanted):
        return "is not right."
    return f"is partly right. Look again at {_positions(wrong, shape)}."


def _places_for(values: list[Fraction]) -> int:
    """Return the decimal places that give two figures of every value but zero."""
    smallest = min((abs(value) for value in values if value != 0), default=1)
    places = _PLACES
    while smallest < _TWO_FIGURES * _unit(places):
        places += 1
    return places


def _unit(places: int) -> Fraction:
    """Return a 1 in the last of so many decimal places."""
    return Fraction(1, 10**places)


def _room_for_rounding(number: Number, places: int) -> Fraction:
    """Return how far it may be from the right value. Only a decimal may have been rounded."""
    return Fraction(0) if number.places is None else _unit(places) / 2


def _agrees(number: Number, value: Fraction, places: int) -> bool:
    """Whether it is exact, or a decimal that is rounded or cut off at that place."""
    error = abs(number.value - value)
    is_truncated = number.cut_off and abs(number.value) <= abs(value)
    if is_truncated and number.has_places(places):
        return error < _unit(places)
    return error <= _room_for_rounding(number, places)


def _is_close(number: Number, value: Fraction, places: int) -> bool:
    return number.places is not None and abs(number.value - value) < _CLOSE * _unit(places)


def _advice_on_rounding(numbers: list[Number], places: int) -> str:
    if places > _PLACES:
        return f"Give a fraction, or round to {places} decimals."
    if not all(number.has_places(_PLACES) for number in numbers):
        return "Give a fraction, or three decimals."
    return "Give a fraction, or round only at the end, to the nearest: 0.1238 becomes 0.124."


def _form(shape: tuple[int, ...]) -> str:
    """Say in words what to type for an answer of this shape."""
    if len(shape) == 0:
        return "one number"
    if len(shape) == 1:
        return f"{shape[0]} numbers, zeros included, separated by commas"
    return f"{shape[0] * shape[1]} numbers: all {shape[0]} rows, one after another"


def _positions(wrong: list[int], shape: tuple[int, ...]) -> str:
    """Return "your second and fifth numbers". Ordinals are clear, though points count from 0."""
    if len(shape) == 1:
        ordinals = [_ORDINALS[k] for k in wrong]
        noun = "number" if len(wrong) == 1 else "numbers"
        return f"your {joined(ordinals)} {noun}"
    positions = []
    for k in wrong:
        row, column = divmod(k, shape[1])
        positions.append(f"the {_ORDINALS[column]} number of the {_ORDINALS[row]} row")
    return joined(positions)
