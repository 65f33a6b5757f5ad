"""From checked arrays to one certified machine, f(x) = Σ cᵢK(xᵢ, x) + b."""

import sys
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from svmlab import kernels, solvers, sums
from svmlab.arrays import Mask, Matrix, Points, Rows, U, Vector, take
from svmlab.blame import warn
from svmlab.certificate import Certificate, certify, typical_range
from svmlab.gram import Gram
from svmlab.models import diagnosis
from svmlab.pairwise import dense, middle, shifted
from svmlab.progress import Progress
from svmlab.solvers import smo
from svmlab.solvers.problem import dual

SMALL = 300  # rows, summed over a fit's machines; up to here "auto" is cvxopt
ALWAYS_EXACT = 2000  # rows of a machine; up to here "auto" is exact, whatever that costs
_CHEAP_FREE = 1400  # With no more free support vectors than this, it is exact at any size.


@dataclass(frozen=True, eq=False)
class Machine:
    """A fitted f, and what it knows about its training rows.

    `kernel` gives the same f as the caller's, with less rounding, and so has its own b. If it is
    None, the values are precomputed. `points` are the support vectors. The other arrays have an
    entry for each of `rows`: with many classes, these are only the rows of two.
    """

    kernel: kernels.Kernel | None
    points: Points
    b: float
    rows: Rows
    y: Vector
    c: Vector
    C: Vector
    f: Vector
    slack: Vector
    intercept: float
    margin: float
    steps: int
    certificate: Certificate

    def __call__(self, X: Points, rows: Rows | None = None) -> Vector:
        """Return f for points that have been checked already. `rows` number them in messages."""
        used = self.c != 0
        return expansion(self.kernel, X, self.points, self.rows[used], self.c[used], rows) + self.b

    @property
    def bound(self) -> Mask:
        """Which rows have a multiplier at its limit."""
        return np.asarray((self.c != 0) & (np.abs(self.c) == self.C))

    @property
    def free(self) -> Mask:
        """Which rows have a multiplier between zero and its limit."""
        return np.asarray((self.c != 0) & (np.abs(self.c) < self.C))


@dataclass(frozen=True)
class Task:
    """What the machines of one fit share.

    `quick` is the kernel's quick form, and `prepared` is `sums.prepared` of that and all of X.
    """

    model: Any
    X: Points
    small: bool
    quick: kernels.Kernel | None
    prepared: tuple[kernels.Kernel, Points]
    progress: Progress

    def points(self, rows: Rows) -> Points:
        """Return these rows of X. The points of a precomputed kernel are just their numbers."""
        return rows if self.quick is None else self.X[rows]


def train(
    task: Task, rows: Rows, y: Vector, weights: Vector, epsilon: float | None, start: Vector | None
) -> Machine:
    """Solve and certify one machine. For a classifier, y is ±1 and `epsilon` is None."""
    model, X, kernel = task.model, task.X, task.model.kernel_
    C = np.multiply(float(model.C), weights, out=np.zeros(len(y)), where=weights > 0)
    used = C.nonzero()[0]
    start = None if start is None else start[used]
    if np.inf == model.C:
        diagnosis.refuse_equal_rows(X, rows[used], y[used], epsilon)

    methods = _methods(task, len(used), warm=start is not None)
    tol = model.tol if methods[-1] == "smo" else None
    for method in methods:
        form, K = gram_of(task, rows[used], quick=method == "smo" and not task.small)
        problem = dual(K, y[used], C[used], epsilon)
        try:
            if method == "cvxopt":
                problem = replace(problem, K=K.block(np.arange(len(used))))
                settings = model.max_iter, bool(model.verbose), task.progress.reach
                solution = solvers.solve(problem, start, *settings)
            else:
                solution = _smo(task, y[used], len(methods) > 1).solve(problem, start)
        except solvers.Runaway as ray:
            raise diagnosis.not_separable(X, rows[used], ray.direction, kernel, epsilon) from None

        # Of the solution, only c and b are believed.
        c, Kc, terms = np.zeros((3, len(y)))
        c[used] = solution.c + 0.0  # Adding zero turns −0 into 0.
        Kc[used], terms[used] = K.times(solution.c)
        if len(idle := rows[C == 0]):
            support = rows[c != 0]
            Kc[C == 0] = expansion(form, X[idle], task.points(support), support, c[c != 0], idle)
        stack = (np.array([one]) for one in (y, c, C, Kc, terms, solution.b))
        (machine,) = certified(task, form, [rows], [solution.steps], epsilon, tol, *stack)
        stopped = not solution.finished and 0 <= model.max_iter <= solution.steps
        if machine.certificate.converged or stopped:
            break

    task.progress.next_machine()
    if not machine.certificate.converged:
        slow = method == "smo" and not solution.finished
        warn(diagnosis.not_certified(machine.certificate, stopped, slow), ConvergenceWarning)
    return machine


def _methods(task: Task, n_rows: int, warm: bool) -> list[str]:
    """Return the solvers to try, until one is certified."""
    model = task.model
    if model.solver != "auto" or n_rows > ALWAYS_EXACT:
        return ["cvxopt" if model.solver == "cvxopt" else "smo"]
    # A warm start may be a frame of a drag, which must not wait for the compiler.
    return ["cvxopt"] if task.small or (warm and not smo.compiled()) else ["smo", "cvxopt"]


def gram_of(task: Task, rows: Rows, quick: bool) -> tuple[kernels.Kernel | None, Gram]:
    """Return the kernel in its quick form, or else its most precise, and its matrix on the rows."""
    own, form, (kernel, points) = task.model.kernel_, task.quick, task.prepared
    if quick:
        points = take(points, rows)
    else:
        form = own and own._conditioned(take(task.X, rows))
        kernel, points = sums.prepared(form, task.X, rows)
    trusted = own is not None and own._always_valid
    return form, Gram(kernel, points, rows, trusted, task.model.cache_size * 2**20)


def _smo(task: Task, y: Vector, has_fallback: bool) -> smo.Run:
    model, n = task.model, len(y)

    def report(steps: int, slope: float, share: float) -> None:
        task.progress.reach(0.9 * share)
        if model.verbose:
            print(f"SMO: {steps:>9,} steps, steepest slope {slope:.3g}")

    return smo.Run(
        tol=model.tol * min(1.0, typical_range(y) / 2),  # or c = 0 would fit tiny targets
        exact_up_to=n if has_fallback else _CHEAP_FREE if model.solver == "auto" else -1,
        chunk_rows=max(128, n * has_fallback, int(min(model.cache_size * 2**20 / 8, 2**30) ** 0.5)),
        max_steps=model.max_iter if model.max_iter >= 0 else sys.maxsize,
        # With cvxopt to fall back on, SMO gets about as long as cvxopt would take.
        effort=3e7 + n**3 / 2 if has_fallback else 2e10 + 200 * n**2,
        report=report,
    )


def certified(
    task: Task,
    form: kernels.Kernel | None,
    rows: list[Rows],
    steps: list[int],
    epsilon: float | None,
    tol: float | None,
    *stack: Matrix,
) -> list[Machine]:
    """Return a machine for each row of the stacked arrays, which may be padded with zeros."""
    y, c, C, Kc, terms, b = stack
    points = [task.points(own[c[k, : len(own)] != 0]) for k, own in enumerate(rows)]
    intercepts = [_intercept(task, form, *one) for one in zip(points, c, b, strict=True)]
    certificates, slack = certify(epsilon, tol, *stack, np.array(intercepts))
    machines, table = [], np.array([y, c, C, Kc + b[:, None], slack])
    for k, own in enumerate(rows):
        margin = _margin(task, points[k], c[k], Kc[k], terms[k])
        facts: list[Any] = [*table[:, k, : len(own)].copy(), intercepts[k], margin, steps[k]]
        machines.append(Machine(form, points[k], float(b[k]), own, *facts, certificates[k]))  # type: ignore[call-arg]
    return machines


def _intercept(task: Task, form: Any, points: Points, c: Vector, b: float) -> float:
    """Return the b that gives the same f(0) with the caller's kernel as b does with this form."""
    own = task.model.kernel_
    if form is own or type(own) is kernels.RBF or task.X.dtype == object:
        return float(b)
    zero = np.zeros((1, task.X.shape[1]))
    change = (form.gram(zero, points) - own.gram(zero, points))[0]
    return float(b + (change - change[:1]) @ c[c != 0])


def _margin(task: Task, points: Points, c: Vector, Kc: Vector, terms: Vector) -> float:
    """Return 1/‖w‖, which is infinite if w is only rounding."""
    norm_squared, noise = float(c @ Kc), 8 * U * float(np.abs(c) @ terms)
    if isinstance(task.model.kernel_, kernels.Linear):
        norm_squared, noise = np.sum(weight_vector(points, c[c != 0]) ** 2), U * noise
    return float(norm_squared**-0.5) if norm_squared > noise else np.inf


def weight_vector(points: Points, c: Vector) -> Vector:
    """Return w = Σ cᵢxᵢ. As Σc = 0, the points' offset can go first, and its rounding with it."""
    return dense(c @ shifted(points, middle(points))).ravel()


def expansion(
    kernel: kernels.Kernel | None,
    X: Points,
    points: Points,
    support: Rows,
    c: Matrix,
    rows: Rows | None = None,
) -> Matrix:
    """Return Σ cᵢK(xᵢ, x) for each row x of X. `support` and `rows` number them in messages."""
    result, n = np.empty((X.shape[0], *c.shape[1:])), X.shape[0]
    with np.errstate(all="ignore"):
        Z = support if kernel is None else sums.prepared(kernel, points, np.arange(len(c)))[1]
        for first in range(0, n, 4096):
            some = np.arange(first, min(first + 4096, n))
            form, P = sums.prepared(kernel, X, some)
            result[some] = f = sums.combine(form, P, Z, c)
            sums.refuse_overflow(form, P, Z, f, some if rows is None else rows[some], support)
    return result
