"""Habits that students bring from scikit-learn, and data in the forms in which they have them."""

import pickle
import subprocess
import sys
import threading
import tracemalloc
from copy import deepcopy

import numpy as np
import pandas as pd
import pytest
from helpers import f
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import svm
from sklearn.datasets import load_iris, make_blobs
from sklearn.model_selection import GridSearchCV
from threadpoolctl import threadpool_info, threadpool_limits

from svmlab import SVC, SVR, NotPSDError, datasets, kernels, refine

X, y = datasets.moons(80, noise=0.5)
both = pytest.mark.parametrize("machine", [SVC, SVR])


def words(n, d, seed=0):
    """Sparse rows with unsorted, read-only indices, as a vectoriser in a worker leaves them."""
    rng = np.random.default_rng(seed)
    A = sparse.random(n, d, density=40 / d, format="csr", random_state=rng)[:, rng.permutation(d)]
    A.indices.flags.writeable = A.data.flags.writeable = False
    return A


def test_balanced_classes_count_their_weights():
    counts = np.where(y > 0, 4, 1)
    weighted = SVC(class_weight="balanced").fit(X, y, counts)
    repeated = SVC(class_weight="balanced").fit(X.repeat(counts, axis=0), y.repeat(counts))
    assert_allclose(f(weighted, X), f(repeated, X), atol=1e-9)


@both
@pytest.mark.parametrize(
    ("items", "one"),
    [
        (np.arange(4)[:, None], lambda a, b: [0.0, 1, 5, 6][a[0]] * [0.0, 1, 5, 6][b[0]]),
        ([{0}, {1}, {5, 0}, {6}], lambda a, b: max(a) * max(b)),
        ([[0], [1, 1], [4, 5, 6], [6]], lambda a, b: np.mean(a) * np.mean(b)),
        (pd.Series([{"x": v} for v in (0, 1, 5, 6)]), lambda a, b: a["x"] * b["x"]),
    ],
)
def test_a_kernel_function_takes_any_objects(machine, items, one):
    model = machine(kernel=lambda A, B: [[one(a, b) for b in B] for a in A])
    plain = machine(kernel="linear").fit([[0], [1], [5], [6]], [0, 0, 1, 1])
    assert_allclose(f(model.fit(items, [0, 0, 1, 1]), items[2:3]), f(plain, [[5]]))


def test_pixels_do_not_overflow_in_a_kernel_function():
    pixels = np.array([[0, 10], [20, 0], [250, 200], [255, 255]], dtype=np.uint8)
    own, named = (SVC(kernel=k).fit(pixels, [0, 0, 1, 1]) for k in (lambda A, B: A @ B.T, "linear"))
    assert_allclose(f(own, pixels), f(named, pixels))


def test_coef_cannot_be_edited():
    with pytest.raises(ValueError, match="read-only"):
        SVC(kernel="linear").fit(X, y).coef_[0, 0] = 0


def test_without_cvxopt_smo_fits_and_the_default_says_so():
    code = """import sys; sys.modules["cvxopt"] = None
from svmlab import SVC
print(SVC(solver="smo").fit([[0], [4]], [0, 1]).predict([[5]]))
SVC().fit([[0], [4]], [0, 1])"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert run.stdout == "[1]\n"
    assert 'solver="smo"' in run.stderr.splitlines()[-1]


@pytest.mark.parametrize("n_classes", [2, 3])
def test_a_label_does_not_depend_on_the_other_rows(n_classes):
    rng = np.random.default_rng(0)
    answers = rng.integers(0, 3, (300, 4)).astype(float)
    labels = np.digitize(answers.sum(axis=1) + rng.normal(size=300), [4, 6][: n_classes - 1])
    model = SVC(kernel="linear", decision_function_shape="ovo").fit(answers, labels)
    rows = np.unique(answers, axis=0)
    assert (model.decision_function(rows) == 0).any()
    assert model.predict(rows).tolist() == [model.predict([row])[0] for row in rows]


def test_the_advice_for_a_rounded_gram_matrix_works():
    K = kernels.RBF(0.05)(X).round(4)
    with pytest.raises(NotPSDError, match="diagonal") as caught:
        SVC(kernel="precomputed").fit(K, y)
    ridge = float(str(caught.value).split("K + ")[1].split()[0])
    assert SVC(kernel="precomputed").fit(K + ridge * np.eye(80), y).certificate_.exact


def test_a_wrong_shape_is_told_the_right_one():
    with pytest.raises(ValueError, match=r"shape \(new points, 80\)"):
        SVC(kernel="precomputed").fit(X @ X.T, y).predict(X[:5] @ X[:5].T)
    with pytest.raises(ValueError, match=r"\(80, 80\)"):
        SVC(kernel="precomputed").fit(X, y)
    with pytest.raises(ValueError, match=r"to \(80, 1\) if it is one feature"):
        SVR().fit(X[:, 0], y)
    with pytest.raises(ValueError, match=r"to \(1, 2\) if it is one point"):
        SVR().fit(X, y).predict(X[0])


def test_a_start_must_be_a_fitted_model_of_the_same_kind():
    for start in np.zeros(80), SVC(), SVR().fit(X, y):
        with pytest.raises(ValueError, match="start must be a fitted model"):
            SVC().fit(X, y, start=start)


@pytest.mark.parametrize("before", [2, 3, 4])
def test_a_start_may_have_any_number_of_classes(before):
    start, labels = SVC().fit(X, np.arange(80) % before), np.arange(80) % 3
    warm, cold = SVC().fit(X + 0.01, labels, start=start), SVC().fit(X + 0.01, labels)
    np.testing.assert_allclose(warm.dual_coef_, cold.dual_coef_, atol=1e-8)
    assert before != 3 or warm.n_iter_.max() < 10


@both
def test_scikit_learns_own_defaults_and_numpys_integers(machine):
    given = getattr(svm, machine.__name__)(max_iter=np.int64(500)).get_params()
    model = machine(**given).fit(X, y)
    assert model.certificate_.exact
    assert not hasattr(model, "predict_proba")


@pytest.mark.parametrize("kernel", ["rbf", "precomputed"])
def test_probabilities(kernel):
    iris = load_iris(as_frame=True)
    data, names = iris.data, iris.target_names[iris.target]
    data = kernels.RBF(0.1)(data) if kernel == "precomputed" else data
    model = pickle.loads(pickle.dumps(SVC(kernel=kernel, probability=True).fit(data, names)))
    p = model.predict_proba(data)
    assert_allclose(p.sum(axis=1), 1)
    assert_allclose(model.predict_log_proba(data), np.log(p))
    assert np.mean(model.classes_[p.argmax(axis=1)] == names) > 0.93
    assert_array_equal(f(model, data), f(SVC(kernel=kernel).fit(data, names), data))


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly", kernels.RBF(0.1) + kernels.Linear()])
def test_sparse_text_stays_sparse_and_untouched(kernel):
    A, labels = words(120, 20_000), np.arange(120) % 8
    before = A.indices.copy()
    SVC(kernel=kernel).fit(A, labels)  # Whatever a first fit loads does not count.
    tracemalloc.start()
    model = SVC(kernel=kernel).fit(A, labels)
    values = f(model, A)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 120 * 20_000 / 3
    assert_array_equal(A.indices, before)
    assert_allclose(values, f(SVC(kernel=kernel).fit(A.toarray(), labels), A), atol=1e-9)
    assert_array_equal(model.support_vectors_, A[model.support_].toarray(), strict=True)
    assert len(pickle.dumps(model)) < 2e6


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_numeric_column_among_sparse_words_loses_no_digits(kernel):
    A, lengths = words(80, 5000), np.round(64 * X[:, :1]) / 64
    near, far = (sparse.hstack([A, lengths + shift], format="csr") for shift in (0, 1.7e9))
    models = [SVC(kernel=kernel, gamma=0.1).fit(B, y) for B in (near.toarray(), far)]
    assert_allclose(f(models[1], far), f(models[0], near), atol=1e-9)
    assert refine.reduced_set(models[0], 80).score(near, y) == models[0].score(near, y)


def test_memory_in_predict_grows_with_neither_rows_nor_pairs():
    points, labels = make_blobs(20_000, 2, centers=40, random_state=0)
    model = SVC().fit(points[:400], labels[:400])
    tracemalloc.start()
    model.predict(points)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 20_000 * 780 / 3


def test_small_targets_are_told_about_epsilon():
    x, target = datasets.wave()
    with pytest.warns(UserWarning, match="constant.*smaller epsilon"):
        SVR().fit(x, target / 1000)
    assert "within epsilon" in repr(SVR(epsilon=5).fit(x, target).certificate_)


def test_a_refit_keeps_nothing_of_the_fit_before():
    three = y + (X[:, 0] > 2)
    model = SVC(probability=True).fit(X, y)
    assert len(model.support_vectors_)
    model.set_params(probability=False).fit(X, three)
    assert vars(model).keys() == vars(SVC().fit(X, three)).keys()


def test_overlapping_fits_give_blas_its_threads_back():
    first_in, second_in, first_out = (threading.Event() for _ in range(3))

    def fit(inside, awaited):
        def kernel(A, B):
            inside.set()
            awaited.wait(10)
            return A @ B.T

        SVC(kernel=kernel).fit(X, y)
        first_out.set()

    with threadpool_limits(2):
        before = threadpool_info()
        other = threading.Thread(target=fit, args=(first_in, second_in))
        other.start()
        first_in.wait(10)
        fit(second_in, first_out)
        other.join()
        assert threadpool_info()[: len(before)] == before


def test_kernel_objects_can_be_summed_and_searched():
    kernel = sum([kernels.RBF(100.0), 0.01 * kernels.Linear()])
    order = np.random.default_rng(0).permutation(80)
    search = GridSearchCV(SVC(kernel=kernel), {"kernel__left__gamma": [1e3, 0.5]})
    assert search.fit(X[order], y[order]).best_estimator_.kernel_.left == kernels.RBF(0.5)
    assert kernel.left.gamma == 100
    with pytest.raises(ValueError, match="no parameter 'gama'"):
        SVC(kernel=kernels.RBF()).set_params(kernel__gama=1)


def test_a_students_id_is_a_seed():
    first, again, other = (datasets.two_gaussians(seed=s)[0] for s in ("s123", "s123", "s124"))
    assert (first == again).all()
    assert (first != other).all()


def test_a_pickle_from_a_later_release_is_refused():
    state = deepcopy(SVC().fit(X, y).__getstate__())
    with pytest.raises(ValueError, match="later svmlab"):
        SVC().__setstate__(state | {"_format": 4})


def test_a_model_can_start_from_itself_after_its_C_has_changed():
    X, y = datasets.moons(80, noise=0.5)
    from_other = SVC(C=1.1).fit(X, y, start=SVC(C=1).fit(X, y))
    model = SVC(C=1).fit(X, y)
    model.set_params(C=1.1).fit(X, y, start=model)
    assert model.n_iter_ == from_other.n_iter_
    assert model.alpha_ == pytest.approx(from_other.alpha_)
