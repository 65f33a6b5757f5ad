"""Problems on which pair steps alone crawl: an uneven diagonal, a narrow valley, many classes."""

import numpy as np
import pytest
import sklearn.svm
from helpers import f
from numpy.testing import assert_allclose
from sklearn.datasets import load_breast_cancer, make_blobs
from sklearn.preprocessing import scale

from svmlab import SVC, SVR, kernels

MOST_TIMES_LIBSVMS_STEPS = 3


def heavy_tailed(machine, n, seed):
    rng = np.random.default_rng(seed)
    X = scale(rng.lognormal(sigma=1.5, size=(n, 12)))
    signal = np.tanh(X[:, :4].sum(axis=1)) + 0.3 * rng.normal(size=n)
    return X, signal if machine is SVR else signal > np.median(signal)


def libsvm(machine, **arguments):
    return getattr(sklearn.svm, machine.__name__)(**arguments)


@pytest.mark.parametrize("machine", [SVC, SVR])
@pytest.mark.parametrize("solver", ["smo", "auto"])
@pytest.mark.parametrize(("n", "seed"), [(500, 0), (2200, 1)])
def test_an_uneven_diagonal_costs_few_more_steps_than_in_libsvm(machine, solver, n, seed):
    X, y = heavy_tailed(machine, n, seed)
    arguments = {"kernel": "poly", "coef0": 1.0}
    model = machine(**arguments, solver=solver).fit(X, y)
    diagonal = (model.kernel_.gamma * (X**2).sum(axis=1) + 1) ** 3
    assert diagonal.max() > 1000 * diagonal.min()
    assert model.certificate_.converged
    assert (
        model.n_iter_ <= MOST_TIMES_LIBSVMS_STEPS * libsvm(machine, **arguments).fit(X, y).n_iter_
    )


def test_unscaled_features_of_a_high_degree_cost_no_more_steps_than_in_libsvm():
    X, y = load_breast_cancer(return_X_y=True)
    arguments = {"kernel": "poly", "degree": 5, "C": 100}
    model = SVC(**arguments).fit(X, y)
    assert model.certificate_.exact
    assert model.n_iter_ <= libsvm(SVC, **arguments).fit(X, y).n_iter_


@pytest.mark.parametrize("machine", [SVC, SVR])
@pytest.mark.parametrize("copies", [1, 3])
def test_a_narrow_valley_is_descended_in_a_tenth_of_libsvms_steps(machine, copies):
    X, y = heavy_tailed(machine, 450 // copies, seed=2)
    X, y = np.repeat(X, copies, axis=0), np.repeat(y, copies)
    arguments = {"kernel": "linear", "C": 100}
    model = machine(**arguments).fit(X, y)
    assert model.certificate_.exact
    assert 10 * model.n_iter_ <= libsvm(machine, **arguments).fit(X, y).n_iter_
    assert_allclose(f(model, X), f(machine(**arguments, solver="cvxopt").fit(X, y), X), atol=1e-7)


def test_steps_are_not_spent_on_rounding():
    rng = np.random.default_rng(0)
    X = rng.integers(4, size=(400, 5))
    y = X[:, 0] + 0.5 * rng.normal(size=400) > 1.5
    model = SVC(kernel="linear", C=1000).fit(X, y)
    assert model.certificate_.exact
    assert model.n_iter_ < 10 * len(y)


@pytest.mark.parametrize(
    ("kernel", "n_features"),
    [("rbf", 5), ("poly", 5), ("linear", 5), ("rbf", 120), ("linear", 120), (np.inner, 5)],
)
def test_each_machine_of_a_batch_is_the_one_that_cvxopt_finds(kernel, n_features):
    X, y = make_blobs([4, 9, 30, 12, 5, 20, 8, 15], n_features, cluster_std=6, random_state=0)
    weights = np.arange(len(y)) % 7 / 3
    X[0] = 1e6  # Its weight is zero.
    batched, plain = (
        SVC(kernel=kernel, gamma=0.01, coef0=1, solver=solver).fit(X, y, weights)
        for solver in ("auto", "cvxopt")
    )
    assert_allclose(batched.dual_coef_, plain.dual_coef_, atol=1e-8)
    assert_allclose(batched.intercept_, plain.intercept_, atol=1e-8)
    for ours, theirs in zip(batched.estimators_, plain.estimators_, strict=True):
        assert ours.certificate_.exact
        assert ours.margin_ == pytest.approx(theirs.margin_)
        assert_allclose(ours.slack_, theirs.slack_, rtol=1e-7, atol=1e-8)


def test_a_kernel_need_be_valid_only_on_each_pair_of_classes():
    X, y = make_blobs(180, centers=3, random_state=0)
    K = kernels.RBF(0.5)(X) * (y[:, None] == y)
    a, b, c = (np.flatnonzero(y == label)[:2] for label in range(3))
    K[np.ix_([*a, *b, *c], range(180))] = K[np.ix_(range(180), [*a, *b, *c])] = 0
    # Three directions that can each be at an angle of 154° to either other, but not to both.
    sign = np.tile([1, -1], 3)
    cosines = np.kron(1.9 * np.eye(3) - 0.9, np.ones((2, 2)))
    K[np.ix_([*a, *b, *c], [*a, *b, *c])] = cosines * np.outer(sign, sign)
    assert np.linalg.eigvalsh(K).min() < -1
    model = SVC(kernel="precomputed").fit(K, y)
    assert all(pair.certificate_.exact for pair in model.estimators_)
