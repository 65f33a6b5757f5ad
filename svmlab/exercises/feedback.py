"""`check` and `solution`: what the student calls."""

import ast
import pkgutil
import textwrap
from collections import Counter
from functools import cache, partial
from importlib import import_module
from pathlib import Path

from svmlab import course, record
from svmlab.exercises.answers import show
from svmlab.exercises.exercise import Exercise, Function, call
from svmlab.exercises.trial import Trial, unattended
from svmlab.parameters import require_positive
from svmlab.printing import Feedback, say

_failures = Counter[str]()


@cache
def catalogue() -> dict[str, tuple[Exercise, str]]:
    """Return each exercise by name, with its lesson's number. Lesson NN's are in lessonNN.py."""
    found = {}
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if module.name.startswith("lesson"):
            for exercise in import_module(f"svmlab.exercises.{module.name}").EXERCISES:
                found[exercise.name] = exercise, module.name.removeprefix("lesson")
    return found


def check(function: Function, exercise: Exercise | None = None, *, seconds: float = 5) -> Feedback:
    """Try your function on several inputs, and print what to look at if it is wrong.

    With no `exercise`, one of the course's is recognised by the function's name. Nothing your
    function does raises an error. It is stopped after `seconds` on the first input, and may earn
    longer for the later ones.
    """
    if not callable(function):
        raise ValueError("Pass check the function itself, as in check(f), and not its result.")
    require_positive("seconds", seconds, infinity_means="no limit")
    if not isinstance(exercise, Exercise | None):
        raise ValueError(f"exercise must be an svmlab.Exercise; got {exercise!r}.")
    in_course, exercise = exercise is None, exercise or _look_up(function)[0]
    with unattended(function):
        lines = _verdict(exercise, function, seconds)
    passed, failed = lines[0].startswith("✓"), lines[0].startswith("✗")
    _failures[exercise.name] += failed and in_course
    if failed and in_course and _failures[exercise.name] > 1:
        lines.append(f'Still stuck? Run: from svmlab import solution; solution("{exercise.name}")')
    if passed and in_course:
        record.note_pass(exercise.name)
    return Feedback(passed, _tell(lines))


def solution(exercise: Function | str) -> None:
    """Print the worked solution of an exercise, given your function or its name."""
    say(solution_source(exercise))


def solution_source(exercise: Function | str) -> str:
    """Return what `solution` prints."""
    found, lesson = _look_up(exercise)
    (path,) = (course.folder() / "solutions").glob(f"{lesson}_*.py")
    source = path.read_text(encoding="utf-8")
    (node,) = (node for node in ast.parse(source).body if getattr(node, "name", "") == found.name)
    return str(ast.get_source_segment(source, node))


def _look_up(exercise: Function | str) -> tuple[Exercise, str]:
    name = str(getattr(exercise, "__name__", exercise))
    if name not in catalogue():
        raise ValueError(
            f"There is no exercise called {name!r}. Keep the name that the lesson gives the "
            "function, or for an exercise of your own, call check(function, exercise). "
            f"The exercises are: {', '.join(catalogue())}."
        )
    return catalogue()[name]


def _verdict(exercise: Exercise, function: Function, seconds: float) -> list[str]:
    """Return the lines of feedback. The first starts with a tick, a cross or a ring."""
    name, slowest = exercise.name, 0.0
    for case, arguments in exercise.cases.items():
        trial = Trial(partial(call, function, arguments), exercise.without)
        # An endless loop nearly always shows on the first, smallest input. An answer that is only
        # slow, or on a slow machine, earns time for the larger ones by finishing that.
        limit = seconds + min(200 * slowest, 10 * seconds)
        try:
            trial.within(limit)
        except KeyboardInterrupt:
            _tell([f"✗ {name} was interrupted on {case}.", *_why_endless(trial)])
            raise
        slowest = max(slowest, trial.seconds)
        if trial.answer is ...:
            return [f"○ {name} is waiting for you. Replace the ... and run the cell again."]
        if trial.printed:
            say(f"On {case}, it printed:\n{trial.printed}")
        given = [f"{key} = {show(value)}" for key, value in arguments.items()]
        hint = f"Hint: {exercise.hint}"
        if trial.stopped:
            longer = f"If it is only slow, give it longer: check({name}, seconds={10 * seconds:g})"
            stopped = f"✗ {name} did not finish on {case}, and was stopped after {limit:.2g} s."
            return [stopped, *_why_endless(trial), longer, hint]
        if trial.error:
            return [*_raised(name, case, trial), *given, hint]
        if trial.answer is None:
            return [f"✗ {name} gave nothing back on {case}. Is a `return` missing?", hint]
        if trial.called:
            return [f"✗ {name} calls {trial.called}. Here that part is yours to write.", hint]
        if fault := exercise.fault(trial.answer, arguments):
            search = Trial(partial(exercise.slip, function, trial.answer, arguments), {})
            search.within(limit)  # It may try the function on the other inputs.
            hint = f"Hint: {search.answer or exercise.hint}"
            return [f"✗ {name} gave {show(trial.answer)} on {case}:", *given, fault, hint]
    return [f"✓ {name} is right on all {len(exercise.cases)} inputs. {exercise.moral}"]


def _why_endless(trial: Trial) -> list[str]:
    lines = [
        *[f"It was at the line: {trial.line}"] * bool(trial.line),
        "Look for a loop that cannot end. Does each pass change what its condition tests? Does it "
        "wait for two floats to be exactly equal?",
    ]
    return lines + ["It is still running. Restart the kernel to end it."] * trial.is_alive()


def _raised(name: str, case: str, trial: Trial) -> list[str]:
    error = trial.error
    lines = [f"✗ {name} raised {type(error).__name__} on {case}: {error}"]
    if isinstance(error, SystemExit):
        lines = [f"✗ {name} tried to exit on {case}. To leave a function, use `return`."]
    lines += [f"The line was: {trial.line}"] * bool(trial.line)
    if type(error) is NameError:
        lines += ["If an earlier cell defines that name, choose Run > Run All Above Selected Cell."]
    return lines


def _tell(lines: list[str]) -> str:
    said = (line.rstrip() for line in lines if line != "Hint: ")
    wrapped = (textwrap.fill(line, 92, subsequent_indent="    ") for line in said)
    text = "\n  ".join(wrapped)
    say(text)
    return text
