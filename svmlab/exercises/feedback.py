"""`check` and `solution`: what the student calls."""

import ast
import pkgutil
import textwrap
import traceback
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path

from svmlab import course
from svmlab.exercises.exercise import Exercise, Function, call, show
from svmlab.exercises.watch import solvers_called


@dataclass(frozen=True)
class Feedback:
    """What `check` printed. It is true if the exercise is solved."""

    passed: bool
    text: str

    def __bool__(self) -> bool:
        return self.passed

    def _ipython_display_(self) -> None:
        """Show nothing as a cell's value: the text has been printed already."""


@cache
def catalogue() -> dict[str, tuple[Exercise, str]]:
    """Return each exercise by name, with its lesson's number. Lesson NN's are in lessonNN.py."""
    found = {}
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if module.name.startswith("lesson"):
            for exercise in import_module(f"svmlab.exercises.{module.name}").EXERCISES:
                found[exercise.name] = exercise, module.name.removeprefix("lesson")
    return found


def check(function: Function) -> Feedback:
    """Try your function on several inputs, and print what to look at if it is wrong.

    The exercise is recognised by the function's name. Nothing your function does raises an error.
    """
    if not callable(function):
        raise ValueError("Pass check the function itself, as in check(f), and not its result.")
    passed, lines = _verdict(_look_up(function)[0], function)
    wrapped = [textwrap.fill(line, 92, subsequent_indent="    ") for line in lines]
    feedback = Feedback(passed, "\n  ".join(wrapped))
    print(feedback.text)
    return feedback


def solution(exercise: Function | str) -> None:
    """Print the worked solution of an exercise, given your function or its name."""
    print(solution_source(exercise))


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
            f"function. The exercises are: {', '.join(catalogue())}."
        )
    return catalogue()[name]


def _verdict(exercise: Exercise, function: Function) -> tuple[bool, list[str]]:
    name = exercise.name
    for case, arguments in exercise.cases.items():
        given = [f"{key} = {show(value)}" for key, value in arguments.items()]
        try:
            with solvers_called() if exercise.by_hand else nullcontext([]) as solvers:
                answer = call(function, arguments)
        except Exception as error:
            frames = [
                frame for frame in traceback.extract_tb(error.__traceback__) if frame.name == name
            ]
            where = [f"The line was: {frame.line}" for frame in frames[-1:] if frame.line]
            return False, [
                f"✗ {name} raised {type(error).__name__} on {case}: {error}",
                *given,
                *where,
            ]
        if answer is ...:
            return False, [f"○ {name} is waiting for you. Replace the ... and run the cell again."]
        if answer is None:
            return False, [f"✗ {name} gave nothing back on {case}. Is a `return` missing?"]
        if solvers:
            return False, [f"✗ {name} calls {solvers[0]}. Here the solver is yours to write."]
        if fault := exercise.fault(function, answer, arguments):
            return False, [f"✗ {name} gave {show(answer)} on {case}:", *given, fault]
    return True, [f"✓ {name} is right on all {len(exercise.cases)} inputs. {exercise.moral}"]
