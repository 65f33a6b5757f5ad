"""Made-up sets: seeded clouds of points, and tiny ones whose answers are exact fractions."""

import numpy as np

from svmlab.arrays import Labels, Matrix, Vector
from svmlab.parameters import require_integer, require_number


def _number(seed: int | str) -> int:
    """Return the seed as a number. Text, such as a student's ID, is read as one."""
    return int.from_bytes(seed.encode()) if isinstance(seed, str) else seed


def _labels_and_noise(n: int, noise: float, seed: int | str) -> tuple[Labels, Matrix]:
    require_integer("n", n, at_least=2)
    require_number("noise", noise, at_least=0)
    y = np.where(np.arange(n) < n // 2, -1, 1)
    return y, np.random.default_rng(_number(seed)).normal(scale=noise, size=(n, 2))


def blobs(n: int = 40, *, noise: float = 0.7, seed: int | str = 0) -> tuple[Matrix, Labels]:
    """Return two round clouds, about (−2, −1) and (2, 1). From noise ≈ 1 they tend to overlap."""
    y, scatter = _labels_and_noise(n, noise, seed)
    return np.outer(y, [2.0, 1.0]) + scatter, y


def moons(n: int = 60, *, noise: float = 0.25, seed: int | str = 0) -> tuple[Matrix, Labels]:
    """Return two interlocking half circles of radius 2."""
    y, scatter = _labels_and_noise(n, noise, seed)
    angle = np.concatenate([np.linspace(0, np.pi, size) for size in (n // 2, n - n // 2)])
    arc = 2 * np.column_stack([np.cos(angle), np.sin(angle)]) - [1.0, 0.5]
    return -y[:, None] * arc + scatter, y


def rings(n: int = 60, *, noise: float = 0.2, seed: int | str = 0) -> tuple[Matrix, Labels]:
    """Return class +1 on a circle of radius 1, inside class −1 on one of radius 2½."""
    y, scatter = _labels_and_noise(n, noise, seed)
    angle = 4 * np.pi * np.arange(n) / n
    radius = np.where(y > 0, 1.0, 2.5)
    return radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)]) + scatter, y


def two_gaussians(n: int = 500, *, seed: int | str = 0) -> tuple[Matrix, Labels]:
    """Return class −1 from N((0, 0), I) and class +1 from N((2, 0), 4I), which overlap heavily.

    No rule can be right more than 81.5% of the time. The rows come in random order.
    """
    y, scatter = _labels_and_noise(n, 1.0, seed)
    y = np.random.default_rng(_number(seed) + 1).permutation(y)
    return np.where(y[:, None] > 0, 2 * scatter + [2.0, 0.0], scatter), y


def wave(n: int = 40, *, noise: float = 0.15, seed: int | str = 0) -> tuple[Matrix, Vector]:
    """Return a regression set: y = sin x plus noise, for x evenly spaced from 0 to 6."""
    _, scatter = _labels_and_noise(n, noise, seed)
    x = np.linspace(0.0, 6.0, n)
    return x[:, None], np.sin(x) + scatter[:, 0]


def xor() -> tuple[Matrix, Labels]:
    """Return the corners (±1, ±1), labelled +1 where the two signs differ."""
    return np.array([[-1.0, -1], [-1, 1], [1, -1], [1, 1]]), np.array([-1, 1, 1, -1])


def seven_points() -> tuple[Matrix, Labels]:
    """Return a separable set whose hard margin has w = (2/5, 4/5) and b = −17/5."""
    X = np.array([[0.0, 3], [6, 0], [0, 0], [1, 1], [3, 4], [5, 5], [2, 6]])
    return X, np.array([-1, -1, -1, -1, 1, 1, 1])


def seven_overlapping() -> tuple[Matrix, Labels]:
    """Return a set that no line separates. At C = 1, w = (4/5, 3/5) and b = −14/5."""
    X = np.array([[2.0, 0], [0, 3], [1, 3], [1, 2], [1, 5], [2, 5], [3, 5]])
    return X, np.array([-1, -1, -1, 1, 1, 1, 1])


def six_targets() -> tuple[Matrix, Vector]:
    """Return a regression set whose linear fit at C = 1 and ε = ½ has w = 3/2 and b = −1."""
    return np.arange(6.0)[:, None], np.array([-1.0, 0, 2, 4, 4, 8])
