"""Choose a paper's kinds of problem, and its time."""

import math
from dataclasses import dataclass

from svmlab import problems
from svmlab._support import course
from svmlab._support.printing import say
from svmlab.classroom import UsageError
from svmlab.problems import exam_text

_MINUTES_PER_MARK = 1.5  # as in the mock papers
_USUAL_MINUTES = 120
_ROUND_MINUTES = 5  # A time that is worked out is a multiple of this.
_TOLERATED_MISFIT = 0.25  # the share by which the marks' time may differ from the stated time
# When time is short these are set first, and then the others. They span the course.
_CORE_KINDS = ["hard_margin", "dual", "slacks", "predict", "tube", "is_kernel", "smo_step", "roc"]


@dataclass(frozen=True)
class Syllabus:
    """The lessons that a paper examines, the kinds of its problems in order, and its time."""

    lessons: list[int]
    kinds: list[str]
    minutes: int


def choose(lessons: list[int], kinds: list[str], minutes: int | None) -> Syllabus:
    """Fill in what the lecturer has left open: all lessons, kinds to fit the time, or the time."""
    if minutes is not None and minutes < 1:
        raise UsageError(f"--minutes must be 1 or more; got {minutes}.")
    samples = [problems.make(kind) for kind in problems.KINDS]
    offered = sorted({part.lesson for problem in samples for part in problem._parts})
    _check_lessons(lessons, offered)
    lessons = lessons or offered

    marks = {}
    first_lesson = {}
    for kind, sample in zip(problems.KINDS, samples, strict=True):
        if problem := sample._for_lessons(lessons):
            marks[kind] = exam_text.marks(problem)
            first_lesson[kind] = problem._parts[0].lesson

    _check_kinds(kinds, list(marks))
    if not kinds:
        fitting = _kinds_that_fit(marks, minutes or _USUAL_MINUTES)
        kinds = sorted(fitting, key=lambda kind: first_lesson[kind])

    total = sum(marks[kind] for kind in kinds)
    needed = minutes_for(total)
    minutes = minutes or needed
    say(f"The paper has {total} marks, for {minutes} minutes: {', '.join(kinds)}.")
    if abs(needed - minutes) > _TOLERATED_MISFIT * minutes:
        say(f"Note: {total} marks usually take about {needed} minutes.")
    return Syllabus(lessons, kinds, minutes)


def minutes_for(marks: int) -> int:
    """Return the time to allow for some marks.

    >>> minutes_for(60), minutes_for(61)
    (90, 95)
    """
    return _ROUND_MINUTES * math.ceil(marks * _MINUTES_PER_MARK / _ROUND_MINUTES)


def _check_lessons(asked: list[int], offered: list[int]) -> None:
    lacking = sorted(set(asked) - set(offered))
    if not lacking:
        return
    message = f"there are no problems on lessons {lacking}, only on {offered}."
    last_of_course = int(course.number_of(course.lessons()[-1]))
    if set(asked).isdisjoint(offered) or max(lacking) > last_of_course:
        raise UsageError(message)
    say(f"Note: {message}")


def _check_kinds(asked: list[str], taught: list[str]) -> None:
    for kind in asked:
        if kind not in problems.KINDS:
            choices = ", ".join(problems.KINDS)
            raise UsageError(f"there is no kind {kind!r}. The kinds are: {choices}.")
        if kind not in taught:
            raise UsageError(f"those lessons do not teach {kind}, only {', '.join(taught)}.")


def _kinds_that_fit(marks: dict[str, int], minutes: int) -> list[str]:
    """Return as many kinds as the time allows, and name those that are left out."""
    core = [kind for kind in _CORE_KINDS if kind in marks]
    others = [kind for kind in marks if kind not in core]
    chosen = []
    room = minutes / _MINUTES_PER_MARK
    for kind in core + others:
        if marks[kind] <= room:
            chosen.append(kind)
            room -= marks[kind]
    if not chosen:
        least = minutes_for(min(marks.values()))
        raise UsageError(f"no problem fits in {minutes} minutes. Allow at least {least}.")

    left_out = [kind for kind in marks if kind not in chosen]
    if left_out:
        say(f"There is no time for {', '.join(left_out)}. To have them, use --kinds or --minutes.")
    return chosen
