"""Fits that are too large for one block: the same optimum, in bounded memory, and never a hang."""

import os
import pickle
import shutil
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
import sklearn.svm
from helpers import HARD, coefficients, f, objectives
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.datasets import load_digits, make_blobs, make_friedman1
from sklearn.exceptions import ConvergenceWarning

from svmlab import SVC, SVR, NotPSDError, NotSeparableError, datasets, kernels
from svmlab.solvers.large import compiling
from svmlab.solvers.large.factors import Factors
from svmlab.solvers.large.gram import Gram
from svmlab.solvers.large.quick_forms import is_wide, prepare, quick_form
from svmlab.solvers.large.subproblems import Subproblems
from svmlab.solvers.problem import dual_problem
from svmlab.solvers.steps import optimise_each


def data_for(machine, n):
    return datasets.two_gaussians(n) if machine is SVC else make_friedman1(n, random_state=0)


def wide_data(n):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, 110))
    return X, X[:, 0] + rng.normal(size=n) > 0


machines = pytest.mark.parametrize("machine", [SVC, SVR])


@machines
@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly", kernels.RBF(0.3) + kernels.Linear()])
def test_auto_above_300_rows_is_as_exact_as_cvxopt(machine, kernel):
    X, y = data_for(machine, 700)
    auto, dense = (machine(C=3, kernel=kernel, solver=s).fit(X, y) for s in ("auto", "cvxopt"))
    assert auto.certificate_.exact
    assert auto.certificate_.gap < 1e-10
    assert_array_equal(auto.support_, dense.support_)
    assert_allclose(f(auto, X), f(dense, X), rtol=0, atol=1e-8)
    assert_allclose(auto.intercept_, dense.intercept_, rtol=0, atol=1e-8)


@machines
def test_shrinking_ends_at_the_optimum_of_all_the_rows(machine):
    X, y = data_for(machine, 6500)
    model = machine(gamma=0.125).fit(X, y)
    oracle = getattr(sklearn.svm, machine.__name__)(gamma=0.125, tol=1e-6).fit(X, y)
    assert model.certificate_.exact
    assert_allclose(f(model, X[:500]), f(oracle, X[:500]), rtol=0, atol=1e-3)


@machines
@pytest.mark.parametrize("tol", [0.3, 1e-3])
def test_the_reported_gap_and_slope_are_the_true_ones(machine, tol):
    X, y = data_for(machine, 1200)
    model = machine(C=10, gamma=2.0, solver="smo", tol=tol, cache_size=0.5).fit(X, y)
    upper, lower = objectives(model, model.kernel_(X), y)
    assert model.certificate_.converged
    assert model.certificate_.slope <= tol
    assert_allclose(model.certificate_.gap, (upper - lower) / upper, rtol=1e-4, atol=1e-10)
    assert abs(coefficients(model, len(y)).sum()) < 1e-10


def test_an_inexact_fit_says_what_it_was_held_to():
    certificate = SVC(solver="smo", tol=0.5).fit(*datasets.two_gaussians(800)).certificate_
    assert not certificate.exact
    assert repr(certificate).endswith("converged=True to tol=0.5)")


def test_tol_is_relative_for_tiny_targets():
    X, y = datasets.wave(600)
    model = SVR(epsilon=1e-7, C=1e-6, solver="smo").fit(X, 1e-6 * y)
    assert_allclose(1e6 * model.predict(X), SVR().fit(X, y).predict(X), rtol=0, atol=5e-3)


@pytest.mark.parametrize("cache_size", [0.5, 4, 200])
def test_the_size_of_the_cache_changes_nothing(cache_size):
    X, y = wide_data(900)
    model = SVC(solver="smo", tol=1e-7, cache_size=cache_size).fit(X, y)
    assert_allclose(f(model, X), f(SVC(solver="cvxopt").fit(X, y), X), rtol=0, atol=1e-6)


@pytest.mark.parametrize("memory", [0, 1e6])
def test_products_stay_right_as_the_coefficients_change(memory):
    rng = np.random.default_rng(0)
    X, kernel, c = rng.normal(size=(40, 3)), kernels.Polynomial(3, coef0=0), np.zeros(40)
    K, rows = kernel(X), np.arange(40)
    lazy = Gram(prepare(kernel, X, rows), rows, trusted=True, memory=memory)
    for size in [1, 1, 1e12, 1, 1] * 4:
        c = np.where(rng.random(40) < 0.3, size * rng.normal(size=40), c.clip(-5, 5))
        Kc, terms = lazy.times(c)
        assert_allclose(Kc, K @ c, rtol=0, atol=1e-14 * terms.max())
        assert_allclose(terms, abs(K) @ abs(c), rtol=1e-12)


@pytest.mark.parametrize(
    "kernel",
    [*map(kernels.RBF, [0.01, 1.0, 300.0]), kernels.Linear(), kernels.Polynomial(5, 0.3, 2.0)],
)
@pytest.mark.parametrize("held", [False, True])
def test_compiled_rows_are_the_kernels_own(kernel, held):
    X, y = datasets.two_gaussians(300)
    X, rows = X / 3, np.flatnonzero(np.arange(300) % 3)
    form = quick_form(kernel, X, origin=lambda: np.zeros(2))
    K = Gram(prepare(form, X, np.arange(300)), np.arange(300), trusted=True, memory=0)
    factors = Factors.holding(kernel(X)) if held else K.factors
    problem = dual_problem(K, 1.0 * y[rows], np.ones(200), None)
    problems = Subproblems.of(problem, rows, c=np.zeros(200), residual=problem.t)
    optimise_each(factors, problems, 1e-3, 500)
    (c,), (gain,), expected = problems.c, problems.gain, kernel(X[rows])
    assert np.count_nonzero(c) > 20
    # The loop's running gains are t − Kc, less a constant.
    errors = (gain - (problem.t - expected @ c))[c < problem.hi]
    precision = 2e-15 * (1 + getattr(form, "reach", 0))
    assert np.ptp(errors) <= precision * (1 + abs(expected) @ abs(c)).max()


def test_a_fault_in_the_compiled_rows_is_not_certified(monkeypatch):
    right = Factors.of
    monkeypatch.setattr(Factors, "of", lambda kernel, points: right(kernel, 1.001 * points))
    for n_rows in 100, 900:
        X, y = make_blobs(n_rows, centers=6, cluster_std=5, random_state=0)
        assert_allclose(f(SVC().fit(X, y), X), f(SVC(solver="cvxopt").fit(X, y), X), atol=1e-7)


def test_the_loop_is_compiled_for_one_set_of_types_only():
    X, y = datasets.two_gaussians(400)
    X = np.maximum(X - 2, 0)  # Its medians are zero, so the linear kernel needs no copy of it.
    X.flags.writeable = False
    SVC(kernel="linear").fit(X, y)
    SVC(kernel="poly").fit(np.asfortranarray(X), y)
    SVC(solver="smo", tol=np.float32(1e-3), max_iter=np.int32(9000)).fit(X, y)
    assert len(optimise_each.signatures) == 1


@pytest.mark.parametrize("data", [datasets.two_gaussians(12_000), wide_data(3000)], ids="nw")
def test_memory_is_the_cache_and_a_few_copies_of_the_data(data):
    X, y = data
    tracemalloc.start()
    model = SVC(gamma=0.5 / X.shape[1], cache_size=5).fit(X, y)
    model.predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert model.certificate_.converged
    # Up to two tiles of 8 MB, five copies of X, and some forty vectors.
    tiles = 17e6 if is_wide(X) else 2e6
    assert peak < 5 * 2**20 + tiles + 5 * X.nbytes + 40 * 8 * len(y) < 8 * len(y) ** 2


@pytest.mark.parametrize("form", ["precomputed", "function", "sparse"])
def test_every_form_of_input_gives_the_same_machine(form):
    X, y = datasets.two_gaussians(2300)
    kernel = kernels.RBF(0.125)
    given, argument = {
        "precomputed": (kernel(X), "precomputed"),
        "function": (X, lambda A, B: kernel(A, B)),
        "sparse": (sparse.csr_array(X), lambda A, B: kernel(A.toarray(), B.toarray())),
    }[form]
    model = SVC(kernel=argument, cache_size=20).fit(given, y)
    assert_allclose(f(model, given), f(SVC(kernel=kernel).fit(X, y), X), rtol=0, atol=1e-7)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_time_stamps_lose_no_digits(kernel):
    X, y = datasets.two_gaussians(2500)
    X = np.round(X * 64) / 64
    near, far = (SVC(kernel=kernel, gamma=0.2).fit(X + shift, y) for shift in (0, 1.7e9))
    assert far.certificate_.exact
    assert_allclose(f(far, X + 1.7e9), f(near, X), rtol=0, atol=1e-7)


def test_a_point_far_from_all_the_data_gets_the_intercept():
    model = SVC().fit(*datasets.two_gaussians(600))
    assert_allclose(f(model, [[1e9, 0], [1e200, 1e200]]), model.intercept_[0])


def test_rows_of_no_weight_are_ignored_and_still_scored():
    X, y = datasets.two_gaussians(3000)
    weights = np.arange(3000) % 5 > 0
    model, subset = SVC().fit(X, y, weights), SVC().fit(X[weights], y[weights])
    assert_allclose(f(model, X), f(subset, X), rtol=0, atol=1e-7)
    assert_allclose(model.kkt_table()["f"], f(subset, X), rtol=0, atol=1e-7)


@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly", "precomputed"])
def test_many_classes_share_their_kernel_values_and_agree_with_libsvm(kernel):
    X, y = load_digits(return_X_y=True)
    X, y = X[:900] / 16, y[:900]
    X = X @ X.T if kernel == "precomputed" else X
    arguments = {"kernel": kernel, "decision_function_shape": "ovo"}
    model = pickle.loads(pickle.dumps(SVC(**arguments).fit(X, y)))
    assert_allclose(
        f(model, X),
        sklearn.svm.SVC(**arguments, tol=1e-8).fit(X, y).decision_function(X),
        atol=1e-4,
    )
    pair = model.estimators_[0]
    assert pair.alpha_.shape == pair.slack_.shape == (900,)
    assert not pair.alpha_[y > 1].any()
    assert_allclose(pair.kkt_table()["f"][y <= 1], f(pair, X)[y <= 1], atol=1e-10)
    with pytest.raises(AttributeError, match="estimators_"):
        model.alpha_  # noqa: B018


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_an_impossible_hard_margin_is_refused(kernel):
    X, y = datasets.two_gaussians(8000)
    with pytest.raises(NotSeparableError, match="finite C") as caught:
        SVC(C=HARD, kernel=kernel, gamma=0.1).fit(X, y)
    rows = list(caught.value.rows)
    with pytest.raises(NotSeparableError):
        SVC(C=HARD, kernel=kernel, gamma=0.1).fit(X[rows], y[rows])


def test_a_possible_hard_margin_is_found():
    X, y = datasets.blobs(20_000, noise=0.4)
    model = SVC(C=HARD, kernel="linear").fit(X, y)
    assert model.certificate_.exact
    assert len(model.support_) <= 3
    assert_allclose((y * f(model, X)).min(), 1.0)


def test_max_iter_stops_it_with_the_gap_and_the_remedy():
    with pytest.warns(ConvergenceWarning, match=r"gap = \d.*max_iter"):
        model = SVC(max_iter=50).fit(*datasets.two_gaussians(3000))
    assert model.n_iter_ == [50]
    assert not model.certificate_.converged


def test_a_hopeless_scale_ends_in_a_warning_and_a_usable_model():
    X, y = datasets.rings(2200)
    with pytest.warns(ConvergenceWarning, match="Scale the features"):
        model = SVC(C=1e3, kernel="poly", degree=2, gamma=1.0).fit(
            1e4 * X, y ^ -2 * (X[:, 0] > 2.7)
        )
    assert model.score(1e4 * X, y) > 0.9


def test_a_block_that_is_not_semidefinite_is_refused():
    with pytest.raises(NotPSDError, match="eigenvalue"):
        SVC(kernel="sigmoid", gamma=1.0).fit(*datasets.two_gaussians(5000))


def test_overflow_names_the_row():
    X, y = datasets.two_gaussians(5000)
    X[4321] = 1e120
    with pytest.raises(ValueError, match=r"overflows.*row 4321"):
        SVC(kernel="poly", gamma=1.0).fit(X, y)


def test_the_compiler_is_loaded_late_runs_once_and_says_so(tmp_path):
    code = """import sys
from svmlab import SVC, datasets
small = SVC().fit(*datasets.moons(300))
SVC().fit(*datasets.moons(301), start=small)
assert "numba" not in sys.modules
SVC().fit(*datasets.moons(301))"""
    command, cache = [sys.executable, "-c", code], os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    first, second = (subprocess.run(command, capture_output=True, env=cache) for _ in range(2))
    assert first.stderr.startswith(b"Compiling svmlab's solver")
    assert (first.returncode, second.returncode, second.stderr) == (0, 0, b"")


def test_a_change_to_a_piece_of_the_loop_changes_the_name_of_its_cached_code(tmp_path, monkeypatch):
    assert optimise_each.py_func.__qualname__.endswith(compiling._digest_of_sources())
    cached = Path(optimise_each.stats.cache_path)
    assert list(cached.glob(f"steps.{optimise_each.py_func.__qualname__}*.nbi"))
    before = compiling._digest_of_sources()
    shutil.copytree(compiling._SOLVERS / "large", tmp_path / "large")
    monkeypatch.setattr(compiling, "_SOLVERS", tmp_path)
    assert compiling._digest_of_sources() == before
    (tmp_path / "large" / "compiled" / "newton.py").write_text("")
    assert compiling._digest_of_sources() != before
