"""Exam problems: exact, lasting, varied, and in agreement with LIBSVM."""

import hashlib
import re
import subprocess
import sys
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize_scalar
from sklearn import svm
from sklearn.model_selection import LeaveOneOut, cross_val_score

from svmlab import problems

every_kind = pytest.mark.parametrize("kind", problems.KINDS)
HARD = {"kernel": "linear", "C": 1e4, "tol": 1e-9}
SQUARE = HARD | {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1}


@cache
def drawn(kind):
    count = 40 if kind == "slacks" else 200  # That kind is slow to draw.
    return [problems.make(kind, f"s{k:07}") for k in range(count)]


def floats(values):
    return {name: np.array(value, dtype=float) for name, value in values.items()}


def libsvm(model, p):
    """Return its w, b, c and α."""
    c = np.zeros(len(p.y))
    model.fit(p.X, p.y)
    c[model.support_] = model.dual_coef_[0]
    return {"w": c @ p.X, "b": model.intercept_[0], "c": c, "alpha": abs(c)}


# Each of these finds a kind's answer by other means, from the problem and its given numbers.


def solve_hard_margin(p, given):
    found = libsvm(svm.SVC(**HARD), p)
    return found | {"Q": found["w"] @ found["w"] / 2}


def solve_slacks(p, given):
    model = svm.SVC(**HARD).set_params(C=float(given["C"]))
    found = libsvm(model, p)
    assert_allclose([*found["w"], found["b"]], [*given["w"], given["b"]], atol=1e-3)
    xi = np.maximum(0, 1 - p.y * model.decision_function(p.X))
    objective = found["w"] @ found["w"] / 2 + given["C"] * xi.sum()
    return found | {"xi": xi, "objective": objective}


def solve_tube(p, given):
    return libsvm(svm.SVR(epsilon=float(given["epsilon"]), **HARD), p)


def solve_predict(p, given):
    model = svm.SVC(**SQUARE)
    found = libsvm(model, p)
    assert_allclose(found["alpha"], given["alpha"], atol=1e-3)
    f = model.decision_function([given["new"]])[0]
    return found | {"f": f, "label": np.sign(f)}


def solve_leave_one_out(p, given):
    alpha = libsvm(svm.SVC(**HARD), p)["alpha"]
    scores = cross_val_score(svm.SVC(**HARD), p.X, p.y, cv=LeaveOneOut())
    return {"bound": np.mean(alpha > 1e-4), "error": 1 - scores.mean()}


def solve_smo_step(p, given):
    i, j = given["pair"].astype(int)
    c = given["alpha"] * p.y
    direction = np.eye(4)[i] - np.eye(4)[j]

    def alpha_after(s):
        return (c + s * direction) * p.y

    def is_feasible(s):
        half = given["C"] / 2
        return abs(alpha_after(s) - half).max() <= half

    def negative_dual(s):
        w = (alpha_after(s) * p.y) @ p.X
        return w @ w / 2 - alpha_after(s).sum()

    longest = max(filter(is_feasible, np.linspace(0, 2, 2001)))
    s = minimize_scalar(negative_dual, bounds=(0, longest + 1e-9)).x
    return {"r": p.y - p.X @ (c @ p.X), "s": s, "alpha": alpha_after(s)}


def solve_feature_map(p, given):
    K = (float(p.answer["c"]) + p.X @ p.X.T) ** 2
    return {"c": p.answer["c"], "K": K, "squared_distance": [1, -1, 0] @ K @ [1, -1, 0]}


def solve_is_kernel(p, given):
    """Turn the question's TeX into Python, and try it on five more points."""
    formula = re.search(r"mathbf\{v\}\) = (.*?) \\end", p.question)[1]
    formula = formula.replace(r"\mathbf{x}\cdot\mathbf{v}", "S").replace(r"\,", "")
    formula = re.sub(r"([xv])_(\d)", r"*\1[\2 - 1]", formula.replace("^", "**"))
    formula = re.sub(r"(\d)([S(])", r"\1*\2", formula)
    P = np.vstack([p.X, np.random.default_rng(0).normal(size=(5, 2))])
    K = np.array([[eval(formula, {"x": x, "v": v, "S": x @ v}) for x in P] for v in P])
    return {"K": K[:3, :3], "valid": np.linalg.eigvalsh(K)[0] > -1e-9}


def solve_distance(p, given):
    margins = p.y * (p.X @ given["w"] + given["b"])
    w = given["w"] / margins.min()
    b = given["b"] / margins.min()
    return {"w": w, "b": b, "margins": margins, "delta": 1 / np.linalg.norm(w)}


def solve_broken_kkt(p, given):
    margins = p.y * (p.X @ given["w"] + given["b"])
    alpha = given["alpha"]
    faults = {
        1: abs((alpha * p.y) @ p.X - given["w"]),
        2: 1 - margins,
        3: -alpha,
        4: abs(alpha * (margins - 1)),
    }
    (broken,) = [condition for condition, fault in faults.items() if fault.max() > 1e-9]
    return {"margins": margins, "condition": broken}


SOLVERS = {
    "distance": solve_distance,
    "hard_margin": solve_hard_margin,
    "broken_kkt": solve_broken_kkt,
    "dual": solve_hard_margin,
    "slacks": solve_slacks,
    "feature_map": solve_feature_map,
    "predict": solve_predict,
    "is_kernel": solve_is_kernel,
    "tube": solve_tube,
    "leave_one_out": solve_leave_one_out,
    "smo_step": solve_smo_step,
}


@pytest.mark.parametrize("kind", SOLVERS)
def test_answers_agree_with_libsvm_or_a_direct_calculation(kind):
    for problem in drawn(kind)[:40]:
        other = floats(SOLVERS[kind](problem, floats(problem.given)))
        for name, value in floats(problem.answer).items():
            assert_allclose(value, other[name], atol=2e-3, err_msg=f"{name}\n{problem}")


@every_kind
def test_a_class_gets_small_fractions_and_shares_hardly_any(kind, capsys):
    largest = []
    for problem in drawn(kind):
        values = [v for part in problem.answer.values() for v in np.ravel(np.array(part, object))]
        assert {type(value) for value in values} == {Fraction}
        assert {type(value.numerator) for value in values} == {int}
        largest.append(max(value.denominator for value in values))
        assert abs(problem.X).max() < 10
        assert not re.search(
            r"np\.|Fraction|\+ -|- -|\d\.\d+\$", problem.question + problem.working
        )
        assert problem.check(**problem.answer)
    assert max(largest) <= 100
    assert np.median(largest) <= 20
    assert len({problem.question for problem in drawn(kind)}) >= len(largest) - 1


def test_a_seed_keeps_its_problem_in_every_release():
    seeds = 0, "s1234567", "Zoë", -2.5
    made = [problems.make(kind, seed) for kind in problems.KINDS[:11] for seed in seeds]
    text = repr([(p.X.tolist(), p.y is None or p.y.tolist(), p.given, p.answer) for p in made])
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "4494e0f0e672dc62"


# Digests of ten questions and workings, as the release at commit 5d43aa5 wrote them.
WORDINGS = {
    "distance": "8c083ae120252eff",
    "hard_margin": "8500c5dce3fea226",
    "broken_kkt": "55df27d1921dc42a",
    "dual": "918e3fadb1ba2a53",
    "slacks": "918917394264ff6c",
    "feature_map": "24087794667da7e6",
    "predict": "a9c93661414b9a13",
    "is_kernel": "8f5b007b88dd536a",
    "tube": "f629f48a12d0ba3d",
    "leave_one_out": "35fcd9a6b472faae",
    "smo_step": "bee443576ae17aaf",
}


@pytest.mark.parametrize(("kind", "digest"), WORDINGS.items())
def test_a_seed_keeps_its_question_and_its_working(kind, digest):
    made = [problems.make(kind, seed) for seed in range(0, 30, 3)]
    text = "".join(problem.question + problem.working for problem in made)
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == digest


def test_in_an_exam_any_kkt_condition_may_be_the_broken_one():
    suitable = [problem for problem in drawn("broken_kkt") if problem.suits_exam]
    conditions = [problem.answer["condition"] for problem in suitable]
    assert set(conditions) == {1, 2, 3, 4}
    assert conditions.count(3) < len(conditions) / 2
    assert len({problem.method for problem in suitable}) == 1


def test_seeds():
    def question(seed):
        return problems.make("dual", seed).question

    assert len({question(seed) for seed in (7, "7", 7.0, np.int64(7), " 7 ")}) == 1
    assert question("Zoë") == question("Zoe\u0308")
    assert len({question(seed) for seed in (7, "007", 7.5, "", 10**30, float("inf"))}) == 6
    with pytest.raises(ValueError, match="text or a number"):
        question(None)
    with pytest.raises(ValueError, match="The kinds are: distance, hard_margin"):
        problems.make("margin")


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        *[(w, "is right") for w in ("(1/3, −2/3)", "2 / 6; -0.667", [1 / 3, Fraction(-2, 3)])],
        ("0.33, -0.67", "is close"),
        ("-1/3, 2/3", "wrong sign"),
        ("1/3, 5", "Look again at your second number."),
        ("1, 2, 3", "needs 2 numbers"),
        ("1/0, a", "cannot be read"),
        ("1e999999999, 1", "cannot be read"),
        ("", "waiting"),
    ],
)
def test_a_typed_answer(typed, verdict, capsys):
    problem = next(
        p for p in drawn("hard_margin") if p.answer["w"] == (Fraction(1, 3), Fraction(-2, 3))
    )
    assert not problem.check(w=typed)
    assert verdict in capsys.readouterr().out.split("\n")[0]
    with pytest.raises(ValueError, match=r'no .W.*check\(w="", b="", alpha=""\)'):
        problem.check(W=1)


def test_a_fit_loads_none_of_this():
    program = (
        "import sys, svmlab; svmlab.SVC().fit([[0], [1]], [0, 1])\n"
        "print([m for m in sys.modules if any(w in m for w in "
        "('svmlab.problems', 'svmlab.exercises', 'classroom', 'nbgrader'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
