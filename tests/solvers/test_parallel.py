"""Threads change no digit, keep to the user's limits, and stop when they are told to."""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from joblib import Parallel, cpu_count, delayed
from numpy.testing import assert_array_equal
from sklearn.datasets import make_blobs
from threadpoolctl import threadpool_limits

from svmlab import SVC, datasets, kernels
from svmlab.solvers.large import parallel, threads
from svmlab.solvers.large.parallel import in_parallel


@pytest.fixture
def cores(monkeypatch):
    """Return a function that sets the number of cores, and lists the threads of each later job."""
    pools = []

    class Noted(parallel.ThreadPoolExecutor):
        def __init__(self, n_helpers, **options):
            pools.append(n_helpers + 1)
            super().__init__(n_helpers, **options)

    def set_to(n):
        monkeypatch.setattr(threads, "_allowed_threads", lambda: n)
        pools.clear()
        return pools

    monkeypatch.setattr(parallel, "ThreadPoolExecutor", Noted)
    return set_to


@pytest.mark.parametrize(
    ("n", "n_features", "n_classes", "kernel"),
    [(6000, 4, 2, "rbf"), (6000, 4, 2, "poly"), (3000, 6, 9, "rbf"), (1600, 110, 3, "rbf")],
)
def test_the_answer_is_the_same_to_the_last_bit(cores, n, n_features, n_classes, kernel):
    X, y = make_blobs(n, n_features, centers=n_classes, center_box=(-0.4, 0.4), random_state=0)
    models, values = [], []
    for n_cores in 1, 2, 3:
        pools = cores(n_cores)
        model = SVC(kernel=kernel, decision_function_shape="ovo").fit(X, y)
        assert max(pools, default=1) == n_cores
        pools.clear()
        values.append(model.decision_function(X))
        assert max(pools, default=1) == n_cores
        models.append(pickle.dumps(model))
    assert models[0] == models[1] == models[2]
    assert_array_equal(values[0], values[1])
    assert_array_equal(values[0], values[2])


@pytest.mark.parametrize("n", [60, 600])
def test_small_work_starts_no_thread(cores, n):
    X, y = datasets.moons(n, noise=0.5)
    pools = cores(4)
    SVC().fit(X, y).predict(X)
    assert pools == []


def test_a_kernel_of_the_users_is_called_from_their_own_thread_only(cores):
    callers = set()

    def kernel(A, B):
        callers.add(threading.current_thread())
        return kernels.RBF(0.5)(A, B)

    X, y = make_blobs(1900, centers=6, cluster_std=4, random_state=0)
    weights = np.arange(len(y)) % 2
    cores(2)
    SVC(kernel=kernel).fit(X, y, weights).predict(np.tile(X, (3, 1)))
    assert callers == {threading.current_thread()}


def test_a_piece_starts_no_threads_of_its_own(cores):
    pools = cores(2)
    assert in_parallel(lambda k: in_parallel(abs, [k, -k]), [1, 2, 3]) == [[1, 1], [2, 2], [3, 3]]
    assert pools == [2]


def allowed():
    with threads.one_thread() as n:
        return n


@pytest.mark.parametrize("interface", ["blas", "openmp"])
def test_threadpool_limits_are_kept(interface):
    with threadpool_limits(2):
        assert allowed() == min(2, cpu_count())
        with threadpool_limits(1, user_api=interface):
            assert allowed() == 1


@pytest.mark.parametrize("variable", ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"])
def test_limits_in_the_environment_are_kept(variable):
    code = "from svmlab import SVC; import svmlab.solvers.large.threads as t\n"
    code += "with t.one_thread() as n: print(n)"
    free = {name: value for name, value in os.environ.items() if "NUM_THREADS" not in name}
    printed = subprocess.check_output([sys.executable, "-c", code], env=free | {variable: "1"})
    assert int(printed) == 1


def test_joblibs_workers_share_the_cores(monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    shares = Parallel(n_jobs=2)(delayed(threads._allowed_threads)() for _ in range(2))
    assert max(shares) <= max(1, cpu_count() // 2)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot signal one thread.")
def test_ctrl_c_leaves_most_pieces_undone_and_no_thread_running(cores):
    begun = []

    def work(piece):
        begun.append(piece)
        if piece == 3:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        time.sleep(0.05)

    pools = cores(2)
    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        in_parallel(work, range(200))
    assert len(begun) < 100
    assert threading.active_count() == before
    assert in_parallel(abs, [-1, -2]) == [1, 2]
    assert pools == [2, 2]


def test_the_first_error_is_the_one_raised(cores):
    def work(piece):
        time.sleep(0.05 if piece == 0 else 0)
        raise ValueError(piece)

    cores(2)
    with pytest.raises(ValueError, match=r"^0$"):
        in_parallel(work, range(5))
