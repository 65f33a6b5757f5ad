"""For every exercise: its solution passes, its stub does not, and slips get their hints."""

import ast
import runpy
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import nbformat
import numpy as np
import pytest
from checking import check, named, right_answer, words
from wrong_answers import WRONG

import svmlab
from svmlab import formulations, solution
from svmlab._support import course
from svmlab.exercises.feedback import catalogue

every_exercise = pytest.mark.parametrize("name", catalogue())


class Stub(NamedTuple):
    name: str
    lesson: str
    source: str


def stubs_in_the_lessons():
    for path in course.lessons():
        for cell in nbformat.read(path, as_version=4).cells:
            if "exercise" in cell.metadata.get("tags", []):
                function = ast.parse(cell.source).body[0]
                yield Stub(function.name, lesson=path.name[:2], source=cell.source)


STUBS = list(stubs_in_the_lessons())


def test_lessons_checks_and_solutions_list_the_same_exercises():
    solved = []
    for path in (course.folder() / "solutions").glob("*.py"):
        for name, value in runpy.run_path(str(path)).items():
            if callable(value):
                solved.append((name, path.name[:2]))
    asked = [(stub.name, stub.lesson) for stub in STUBS]
    checked = [(name, entry.lesson) for name, entry in catalogue().items()]
    assert sorted(asked) == sorted(checked) == sorted(solved)


@pytest.mark.parametrize("folder", ["checks", "solutions"])
def test_each_lesson_has_a_file_of_its_own_name(folder):
    files = sorted((course.folder() / folder).glob("[0-9]*.py"))
    assert [path.stem for path in files] == [path.stem for path in course.lessons()]


def test_the_checks_load_from_inside_the_package_as_the_wheel_has_them(tmp_path):
    package = tmp_path / "svmlab"
    shutil.copytree(Path(svmlab.__file__).parent, package)
    shutil.copytree(course.folder() / "checks", package / "notebooks" / "checks")
    program = (
        "from svmlab.exercises.feedback import catalogue\n"
        "print(catalogue()['smo'].exercise.right.__code__.co_filename)"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert Path(printed.strip()).samefile(package / "notebooks" / "checks" / "13_solvers.py")


@every_exercise
def test_the_printed_solution_passes_from_any_folder(name, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    solution(name)
    namespace = {"np": np}
    exec(capsys.readouterr().out, namespace)
    assert check(namespace[name]), capsys.readouterr().out


@pytest.mark.parametrize("stub", STUBS, ids=lambda stub: stub.name)
def test_the_stub_waits_calmly(stub, capsys):
    namespace = {"check": check, "np": np}
    exec(stub.source, namespace)
    assert capsys.readouterr().out.startswith(f"○ {stub.name} is waiting")
    assert not check(namespace[stub.name])


@every_exercise
def test_a_typical_wrong_answer_gets_its_hint(name):
    wrong, hint = WRONG[name]
    feedback = check(named(name, wrong))
    assert not feedback
    assert hint in words(feedback)


@every_exercise
def test_every_slip_is_caught_and_told_apart(name):
    exercise = catalogue()[name].exercise
    for right in exercise.right, *exercise.also:
        feedback = check(named(name, right))
        assert feedback
    for hint, slip in exercise.slips.items():
        assert hint in words(check(named(name, slip)))


@every_exercise
@pytest.mark.parametrize(
    "junk", [None, "text", [], {}, (1, 2), [[1], [2, 3]], np.nan, np.zeros((2, 2, 2)), len, -7.5]
)
def test_junk_fails_without_raising(name, junk):
    assert check(named(name, lambda *_: junk)).text.startswith("✗")


def test_feedback_shows_the_input_the_answer_and_errors():
    def count_outside(y, f, epsilon):
        y[:] = 0
        return y[99]

    assert "IndexError" in check(count_outside).text
    assert "The line was: return y[99]" in check(count_outside).text
    text = check(named("count_outside", lambda *_: 17)).text
    assert "gave 17 on seven points:\n  y = [1, 5, 0, 2.75, 3.5, 7, 9]" in text
    assert "It should be 5." in text


def test_any_right_answer_is_accepted():
    def anchored_qp(X, y, anchor):
        G = (-y[:, None] * (X - anchor))[::-1]
        return 2 * np.eye(X.shape[1]), [0] * X.shape[1], 3 * G, np.full((len(y), 1), -3)

    assert check(anchored_qp)


@pytest.mark.parametrize("side", ["floor", "ceiling"])
@pytest.mark.parametrize("row", ["i", "j"])
def test_each_wall_of_the_pair_step_is_checked(side, row):
    def pair_update(K, y, alpha, C, i, j):
        c = y * alpha
        lo = np.minimum(0, C * y)
        hi = np.maximum(0, C * y)
        r = y - K @ c
        walls = {
            "floor": {"i": lo[i] - c[i], "j": c[j] - hi[j]},
            "ceiling": {"i": hi[i] - c[i], "j": c[j] - lo[j]},
        }
        del walls[side][row]
        s = (r[i] - r[j]) / (K[i, i] + K[j, j] - 2 * K[i, j])
        s = np.clip(s, max(walls["floor"].values()), min(walls["ceiling"].values()))
        return y[i] * (c[i] + s), y[j] * (c[j] - s)

    assert not check(pair_update)


def test_a_point_on_the_margin_may_have_no_multiplier():
    def violated(X, y, w, b, alpha):
        room = y * (X @ w + b) - 1
        verdict = right_answer("violated", X, y, w, b, alpha)
        return "slackness" if verdict == "none" and min(alpha[room < 1e-9]) == 0 else verdict

    assert "need not have α > 0" in words(check(violated))


def test_a_pair_in_the_wrong_order_is_recognised():
    swapped = named("level_tube", lambda y: (np.ptp(y) / 2, (y.min() + y.max()) / 2))
    assert "in the other order" in words(check(swapped))


@pytest.mark.parametrize("library", ["svmlab", "sklearn.svm"])
def test_an_smo_that_calls_a_solver_is_refused(library):
    def smo(K, y, C, tol):
        model = import_module(library).SVC(kernel="precomputed", C=C, tol=1e-9).fit(K, y)
        alpha = np.zeros(len(y))
        alpha[model.support_] = abs(model.dual_coef_[0])
        return alpha, model.intercept_[0]

    assert "yours to write" in words(check(smo))


def test_solve_qp_is_a_solver_but_the_formulas_beside_it_are_not():
    def with_weights(X, y):
        return formulations.weights(X, c=np.linalg.solve(X @ X.T, y))

    def with_solve_qp(X, y):
        c = formulations.solve_qp(X @ X.T, -y, G=np.eye(len(y)), h=np.full(len(y), 100))
        return c @ X

    assert check(named("on_every_margin", with_weights))
    assert "calls solve_qp" in words(check(named("on_every_margin", with_solve_qp)))


def test_endless_chunking_is_stopped():
    def chunking(fit, X, y, size):
        while True:
            fit(X[:size], y[:size])

    assert "test only other rows" in words(check(chunking))


def test_misuse():
    with pytest.raises(ValueError, match=r"no exercise called '<lambda>'.*count_outside"):
        check(lambda: 1)
    with pytest.raises(ValueError, match="the function itself"):
        check(3)


def test_the_best_threshold_among_the_outputs_is_told_to_try_one_below_them():
    def cheapest_threshold(f, truth, miss, alarm):
        return min(f, key=lambda t: miss * sum(f[truth] <= t) + alarm * sum(f[~truth] > t))

    assert "below every output" in words(check(cheapest_threshold))


@pytest.mark.parametrize("points", [lambda k: np.eye(k + 1, k), lambda k: np.eye(k).ravel()])
def test_points_that_are_not_in_rows_are_not_rearranged(points):
    answer = named("hardest_points", lambda k: (points(k), np.ones(k)))
    assert "a label of +1 or −1 for each of its rows" in words(check(answer))
