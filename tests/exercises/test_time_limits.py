"""`check` with answers that are slow or endless.

The trials here read a clock that only the answers move, so the machine's speed plays no part.
"""

import _thread
import operator
import sys
import threading
import time
from dataclasses import replace
from functools import partial

import pytest
from checking import named, right_answer, words
from IPython.display import display

from svmlab import check
from svmlab.exercises import trial
from svmlab.exercises.feedback import Entry, catalogue

PAST_ANY_LIMIT = 1000  # seconds


class Clock:
    def __init__(self):
        self.now = 0.0
        self.readings = 0

    def read(self):
        self.readings += 1
        return self.now

    def advance(self, seconds):
        self.now += seconds

    def spend(self, seconds):
        """Advance, and wait until the trial has counted that and has chosen to go on."""
        self.advance(seconds)
        enough_readings = self.readings + 2
        while self.readings < enough_readings:
            time.sleep(0)


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(trial, "monotonic", clock.read)
    # A stopped thread may take as long as it needs to end.
    monkeypatch.setattr(trial, "_STOP_ATTEMPTS", 100_000)
    return clock


def spinning(clock):
    while True:
        clock.advance(1)


def swallowing(clock):
    while True:
        try:
            clock.advance(1)
        except BaseException:
            continue


def chattering(clock):
    while True:
        print("still going")
        clock.advance(0.001)


def endless_generator(clock):
    while True:
        clock.spend(PAST_ANY_LIMIT)
        yield 1


@pytest.mark.parametrize("loop", [spinning, swallowing, chattering, endless_generator])
def test_an_endless_loop_is_stopped(loop, clock, capsys):
    threads = threading.active_count()
    text = words(check(named("level_tube", lambda y: loop(clock))))
    assert "did not finish on five targets, and was stopped after 5 s" in text
    assert "It was at the line" in text
    assert threading.active_count() == threads
    assert len(capsys.readouterr().out) < 3000


def test_the_real_clock_stops_an_endless_loop_too():
    def level_tube(y):
        while True:
            y.sort()

    assert "did not finish on five targets" in words(check(level_tube, seconds=0.01))


def test_a_loop_inside_exec_is_not_taken_for_a_slow_import():
    def level_tube(y):
        exec("while True: y.sort()")

    assert "did not finish on five targets" in words(check(level_tube, seconds=0.01))


def test_an_answer_that_cannot_be_stopped_is_left_behind_and_named(clock, monkeypatch):
    monkeypatch.setattr(trial, "_STOP_ATTEMPTS", 1)
    lock = threading.Lock()

    def level_tube(y):
        # `map` makes both calls from compiled code, where no exception can come between them.
        steps = [partial(setattr, clock, "now", PAST_ANY_LIMIT), lock.acquire]
        return list(map(operator.call, steps))

    with lock:
        text = words(check(level_tube))
    assert "Restart the kernel" in text


def test_a_loop_on_a_later_input_does_not_hang_the_search_for_a_hint(clock, monkeypatch):
    tried = []

    def flattened(X, y, w, b):
        return 0 * w, b

    def canonical(X, y, w, b):
        tried.append(w)
        if len(tried) > 1:
            spinning(clock)
        return flattened(X, y, w, b)

    # Two slips fit the first answer, so the search tries the function again.
    exercise = replace(catalogue()["canonical"].exercise, slips={"A": flattened, "B": flattened})
    monkeypatch.setitem(catalogue(), "canonical", Entry(exercise, lesson="01"))
    assert exercise.hint in words(check(canonical))
    assert len(tried) == 2


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        (0.1, 1.2, "is right on all 4 inputs"),
        (0.0, 1.2, "was stopped after 1 s"),
        (0.01, 3.5, "was stopped after 3 s"),
        (0.9, 12, "was stopped after 11 s"),
    ],
)
def test_finishing_the_first_input_earns_time_for_the_others(first, second, verdict, clock):
    durations = iter([first, second])

    def level_tube(y):
        clock.spend(next(durations, 0))
        return right_answer("level_tube", y)

    assert verdict in words(check(level_tube, seconds=1))


def test_the_suggested_limit_is_longer_than_one_that_was_earned(clock):
    durations = iter([10, PAST_ANY_LIMIT])

    def level_tube(y):
        clock.spend(next(durations))
        return right_answer("level_tube", y)

    text = words(check(level_tube, seconds=50))
    assert "was stopped after 550 s" in text
    assert "add seconds=5500 to the call" in text


def test_an_interrupt_stops_the_answer_and_the_cell(clock, capsys):
    def level_tube(y):
        _thread.interrupt_main()
        while True:
            y.sort()

    with pytest.raises(KeyboardInterrupt):
        check(level_tube)
    assert "was interrupted on five targets" in capsys.readouterr().out


@pytest.mark.parametrize(
    "statement",
    ["print(1)", "print()", "print(1, end='')", "print(1, file=sys.stderr)", "display(y)"],
)
def test_the_verdict_on_an_endless_printer_is_on_the_first_screen(statement, clock, capsys):
    names = {"sys": sys, "display": display, "clock": clock, "__name__": "__main__"}
    exec(f"def level_tube(y):\n    while True: {statement}; clock.advance(0.001)", names)
    check(names["level_tube"])
    output = capsys.readouterr()
    before, _ = output.out.split("✗ level_tube did not finish")
    assert before.endswith("… and more.\n")
    assert before.count("\n") <= 17
    assert len(before) < 1100
    assert output.err == ""
    assert names["display"] is display
