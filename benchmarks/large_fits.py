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
import statistics
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import psutil
from sklearn.metrics.pairwise import rbf_kernel
from tasks import TASKS, Task, gaussians

MODULES = {"scikit-learn": "sklearn.svm", "intelex": "sklearnex.svm", "svmlab": "svmlab"}
PREDICTED = 4000  # rows


@dataclass(frozen=True)
class Result:
    fit: float
    predict: float
    growth: float  # MB that the process gained while fitting and predicting
    peak: float  # MB in all
    gap: float


def relative_gap(task: Task, rows: np.ndarray, t: np.ndarray, c: np.ndarray, b: float) -> float:
    """Return (primal − dual)/primal for one machine."""
    X, support = task.X[rows], np.flatnonzero(c)
    pieces = np.array_split(X, 1 + len(X) // 1000)
    gamma, epsilon = task.arguments["gamma"], task.arguments.get("epsilon", 0.0)
    Kc = np.concatenate([rbf_kernel(piece, X[support], gamma) @ c[support] for piece in pieces])
    short = np.abs(t - Kc - b) - epsilon if task.machine == "SVR" else 1 - t * (Kc + b)
    primal = c @ Kc / 2 + task.arguments["C"] * np.maximum(short, 0).sum()
    return float((primal - (c @ t - epsilon * np.abs(c).sum() - c @ Kc / 2)) / primal)


def worst_gap(task: Task, model: Any) -> float:
    """Return the largest gap among the model's machines."""
    table = np.zeros((len(model.dual_coef_), len(task.y)))
    table[:, model.support_] = model.dual_coef_
    if task.machine == "SVR":
        return relative_gap(task, np.arange(len(task.y)), task.y, table[0], model.intercept_[0])
    codes, gaps = np.unique(task.y, return_inverse=True)[1], []
    sign = -1 if codes.max() == 1 else 1  # With more than two classes, a pair's first is +1.
    for b, (i, j) in zip(model.intercept_, combinations(range(codes.max() + 1), 2), strict=True):
        rows = np.flatnonzero((codes == i) | (codes == j))
        first = codes[rows] == i
        c = np.where(first, table[j - 1, rows], table[i, rows])
        gaps.append(relative_gap(task, rows, np.where(first, sign, -sign), c, b))
    return max(gaps)


def measure(library: str, task: Task, with_gap: bool) -> Result:
    """Fit and predict once, after a small fit that loads whatever the library needs."""
    make = getattr(importlib.import_module(MODULES[library]), task.machine)
    few = slice(None, None, len(task.y) // 100)
    make(**task.arguments).fit(task.X[few], task.y[few])
    process, over = psutil.Process(), threading.Event()
    sizes = [process.memory_info().rss]

    def watch() -> None:
        while not over.wait(0.02):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    model = make(**task.arguments).fit(task.X, task.y)
    fitted = time.perf_counter()
    model.predict(task.X[:PREDICTED])
    end = time.perf_counter()
    over.set()
    gap = worst_gap(task, model) if with_gap else np.inf
    peak = max(sizes)
    return Result(fitted - start, end - fitted, (peak - sizes[0]) / 1e6, peak / 1e6, gap)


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


def side_by_side(libraries: list[str], rounds: int) -> None:
    print("| Data | Library | Fit | Speed-up | Predict | Speed-up | Memory | Gap |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    gains: dict[str, list[tuple[float, float]]] = {library: [] for library in libraries}
    for name, load in TASKS.items():
        task = load()
        results = compare(libraries, task, rounds)
        peer, label = results["scikit-learn"], f"{name} ({len(task.X):,} × {task.X.shape[1]})"
        for library, r in results.items():
            fit, predict = peer.fit / r.fit, peer.predict / r.predict
            gains[library].append((fit, predict))
            times = f"{r.fit:.2f} s | {fit:.1f} | {r.predict:.2f} s | {predict:.1f}"
            print(
                f"| {label} | {library} | {times} | {r.growth:.0f} MB | {r.gap:.0e} |", flush=True
            )
            label = ""
    for library in libraries[1:]:
        fit, predict = map(statistics.geometric_mean, zip(*gains[library], strict=True))
        print(f"| Geometric mean | {library} | | {fit:.1f} | | {predict:.1f} | | |")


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
    rounds = parser.parse_args().rounds
    installed = importlib.util.find_spec("sklearnex") is not None
    side_by_side([name for name in MODULES if installed or name != "intelex"], rounds)
    growth()


if __name__ == "__main__":
    main()
