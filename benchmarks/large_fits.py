"""Time svmlab's default solver against scikit-learn, and scikit-learn-intelex if it is installed.

Run with `make bench`. Every library gets the same C, γ and cache size, and its default `tol`.
Each measurement has a process of its own, so that memory peaks and thread pools stay apart. The
libraries take turns, and the best of the rounds is reported. The gap is worked out here, from the
returned coefficients and the definitions, in the same way for all.
"""

import argparse
import importlib
import importlib.util
import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import psutil
from scipy.sparse import issparse
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from tasks import GROUPS, Task, gaussians

MODULES = {"scikit-learn": "sklearn.svm", "intelex": "sklearnex.svm", "svmlab": "svmlab"}
PREDICTED = 4000  # rows


@dataclass(frozen=True)
class Result:
    fit: float
    predict: float
    growth: float  # MB that the process gained while fitting and predicting
    peak: float  # MB in all
    gap: float


def relative_gap(
    task: Task, model: Any, rows: np.ndarray, t: np.ndarray, c: np.ndarray, b: float
) -> float:
    """Return (primal − dual)/primal for one machine."""
    X, support = task.X[rows], np.flatnonzero(c)
    pieces = [X[first : first + 1000] for first in range(0, len(rows), 1000)]
    gamma, epsilon = model.gamma, task.arguments.get("epsilon", 0.0)
    if gamma == "scale":
        gamma = 1 / (X.shape[1] * (task.X.toarray() if issparse(X) else task.X).var())
    Kc = np.concatenate([rbf_kernel(piece, X[support], gamma) @ c[support] for piece in pieces])
    short = np.abs(t - Kc - b) - epsilon if task.machine == "SVR" else 1 - t * (Kc + b)
    primal = c @ Kc / 2 + model.C * np.maximum(short, 0).sum()
    return float((primal - (c @ t - epsilon * np.abs(c).sum() - c @ Kc / 2)) / primal)


def worst_gap(task: Task, model: Any) -> float:
    """Return the largest gap among the model's machines."""
    table = np.zeros((model.dual_coef_.shape[0], len(task.y)))
    table[:, model.support_] = (
        model.dual_coef_.toarray() if issparse(model.dual_coef_) else model.dual_coef_
    )
    if task.machine == "SVR":
        return relative_gap(
            task, model, np.arange(len(task.y)), task.y, table[0], model.intercept_[0]
        )
    codes, gaps = np.unique(task.y, return_inverse=True)[1], []
    sign = -1 if codes.max() == 1 else 1  # With more than two classes, a pair's first is +1.
    for b, (i, j) in zip(model.intercept_, combinations(range(codes.max() + 1), 2), strict=True):
        rows = np.flatnonzero((codes == i) | (codes == j))
        first = codes[rows] == i
        c = np.where(first, table[j - 1, rows], table[i, rows])
        gaps.append(relative_gap(task, model, rows, np.where(first, sign, -sign), c, b))
    return max(gaps)


def seconds(work: Callable[[], Any]) -> float:
    """Return the best time of as many runs as start within a second."""
    times: list[float] = []
    while sum(times) < 1:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def measure(library: str, task: Task, with_gap: bool) -> Result:
    """Fit and predict, after a small fit that loads whatever the library needs."""
    make = getattr(importlib.import_module(MODULES[library]), task.machine)
    few = slice(None, None, len(task.y) // 350)
    make(**task.arguments).fit(
        task.X[few], task.y[few] if task.machine == "SVR" else task.y[few] == task.y[0]
    )
    process, over = psutil.Process(), threading.Event()
    sizes = [process.memory_info().rss]

    def watch() -> None:
        while not over.wait(0.02):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    model = make(**task.arguments)
    model = GridSearchCV(model, task.grid) if task.grid else model
    fit = seconds(lambda: model.fit(task.X, task.y))
    predict = seconds(lambda: model.predict(task.X[:PREDICTED]))
    over.set()
    model = getattr(model, "best_estimator_", model)
    gap = worst_gap(task, model) if with_gap else np.inf
    peak = max(sizes)
    return Result(fit, predict, (peak - sizes[0]) / 1e6, peak / 1e6, gap)


def compare(libraries: list[str], task: Task, rounds: int) -> dict[str, Result]:
    """Return each library's best times and largest memory."""
    runs: dict[str, list[Result]] = {library: [] for library in libraries}
    for number in range(rounds):
        for library in libraries:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                runs[library].append(pool.submit(measure, library, task, number == 0).result())
    return {
        library: Result(
            min(r.fit for r in results),
            min(r.predict for r in results),
            max(r.growth for r in results),
            max(r.peak for r in results),
            results[0].gap,
        )
        for library, results in runs.items()
    }


def side_by_side(tasks: dict[str, Callable[[], Task]], libraries: list[str], rounds: int) -> None:
    """Print a row a task. Speed-ups are scikit-learn's time over the library's."""
    others = libraries[1:]
    head = ["Data", "scikit-learn's fit"] + [
        f"{w}, {k}" for w in ("Fit", "Predict") for k in others
    ]
    head += [f"{w}: {', '.join(libraries)}" for w in ("Memory in MB", "Gap")]
    print("\n|", " | ".join(head), "|\n|---|" + "--:|" * (len(head) - 1))
    gains = []
    for name, load in tasks.items():
        task = load()
        peer, *rest = results = list(compare(libraries, task, rounds).values())
        gains.append([peer.fit / r.fit for r in rest] + [peer.predict / r.predict for r in rest])
        cells = [f"{name} ({len(task.y):,} × {task.X.shape[1]:,})", f"{peer.fit:.2g} s"]
        cells += [f"{gain:.2g}" for gain in gains[-1]]
        cells += [", ".join(f"{r.growth:.0f}" for r in results)]
        cells += [", ".join(f"{r.gap:.0e}" for r in results)]
        print("|", " | ".join(cells), "|", flush=True)
    means = map(statistics.geometric_mean, zip(*gains, strict=True))
    print("| Geometric mean | |", " | ".join(f"{mean:.2g}" for mean in means), "| | |")


def first_calls() -> None:
    """Time the first fit of a process: with numba's cache empty, and then full."""
    code = (
        "import time; from svmlab import SVC, datasets; X, y = datasets.two_gaussians(500); "
        "start = time.perf_counter(); SVC().fit(X, y); print(f'{time.perf_counter() - start:.1f}')"
    )
    print("\n| First fit of 500 rows | Time |\n|---|--:|")
    with tempfile.TemporaryDirectory() as cache:
        for when in "After installing", "In each later process":
            fresh = os.environ | {"NUMBA_CACHE_DIR": cache}
            run = subprocess.run([sys.executable, "-c", code], env=fresh, capture_output=True)
            print(f"| {when} | {float(run.stdout)} s |")


def growth() -> None:
    print("\n| Rows | Fit | Exponent | Whole process | Gap |\n|--:|--:|--:|--:|--:|")
    small = compare(["svmlab"], gaussians(10_000), 3)["svmlab"]
    large = compare(["svmlab"], gaussians(100_000), 1)["svmlab"]
    print(f"| 10,000 | {small.fit:.2f} s | | {small.peak:.0f} MB | {small.gap:.0e} |")
    exponent = np.log10(large.fit / small.fit)
    print(
        f"| 100,000 | {large.fit:.1f} s | {exponent:.2f} | {large.peak:.0f} MB | {large.gap:.0e} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--only", choices=[*GROUPS, "growth"])
    given = parser.parse_args()
    installed = importlib.util.find_spec("sklearnex") is not None
    libraries = [name for name in MODULES if installed or name != "intelex"]
    for name, tasks in GROUPS.items():
        if given.only in (None, name):
            side_by_side(tasks, libraries, given.rounds)
    if given.only in (None, "growth"):
        growth()
        first_calls()


if __name__ == "__main__":
    main()
