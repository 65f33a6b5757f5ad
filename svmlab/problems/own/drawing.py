"""Draw a task of one or two features on squared paper, with or without its answer."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from contourpy import ContourGenerator, contour_generator

from svmlab._support.arrays import Matrix
from svmlab.problems import picture
from svmlab.problems.exact import Exact, Rational
from svmlab.problems.own.optimum import Optimum
from svmlab.problems.own.task import Task
from svmlab.problems.picture import Curve, Paper
from svmlab.problems.writing import tex

_MOST_FEATURES = 2
_SAMPLES = 44  # of a curved f, each way. An even number misses the lines of symmetry.


@dataclass(frozen=True, kw_only=True)
class _Lines:
    """Lines of one kind. With two features a level is a value of f; with one, a height above f."""

    levels: list[Rational]
    meaning: str
    is_dashed: bool = False


def of_points(task: Task) -> str:
    """Return a picture of the data and its key, or nothing if they have too many features."""
    d = task.X.shape[1]
    if d > _MOST_FEATURES:
        return ""
    if task.is_regression:
        key = "Each point's height is its target." if d == 1 else "The targets are not drawn."
    else:
        key = picture.KEY if d == 2 else "Each point is drawn at the height of its label."
    return key + picture.sketch(_places(task), _labels(task), _paper(task))


def of_answer(optimum: Optimum) -> str:
    """Return a picture of the machine and its key, or nothing."""
    task = optimum.task
    if task.X.shape[1] > _MOST_FEATURES:
        return ""
    paper = _paper(task)
    contours = _contours(optimum, paper)
    curves = []
    key = []
    for kind in _kinds_of_line(task):
        lines: list[Matrix] = []
        for level in kind.levels:
            lines += [np.asarray(line) for line in contours.lines(float(level))]
        curves += [Curve(line, kind.is_dashed) for line in lines]
        if lines:
            key.append(f"{'Dashed' if kind.is_dashed else 'Solid'}: {kind.meaning}.")
    if optimum.support:
        key.append("Ringed: the support vectors.")
    sketch = picture.sketch(_places(task), _labels(task), paper, curves, optimum.support)
    return " ".join(key) + sketch


def _places(task: Task) -> Exact:
    """Return where each point is drawn. With one feature, its label or target is its height."""
    return task.X if task.X.shape[1] == 2 else np.column_stack([task.X, task.y])


def _labels(task: Task) -> Exact | None:
    return None if task.is_regression else task.y


def _paper(task: Task) -> Paper:
    return picture.paper_for(_places(task), equal=task.X.shape[1] == 2)


def _kinds_of_line(task: Task) -> list[_Lines]:
    if task.X.shape[1] == 1:
        graph = _Lines(levels=[0], meaning="the graph of $f$")
        if task.epsilon == 0:
            return [graph]
        edges: list[Rational] = [-task.epsilon, task.epsilon]
        return [graph, _Lines(levels=edges, meaning="the tube's edges", is_dashed=True)]
    if task.is_regression:
        lowest = min(task.y)
        highest = max(task.y)
        middle = Fraction(lowest + highest, 2)
        extremes = f"$f = {tex(lowest)}$ or ${tex(highest)}$"
        return [
            _Lines(levels=[middle], meaning=f"$f = {tex(middle)}$"),
            _Lines(levels=[lowest, highest], meaning=extremes, is_dashed=True),
        ]
    return [
        _Lines(levels=[0], meaning="the boundary, $f = 0$"),
        _Lines(levels=[-1, 1], meaning=r"$f = \pm1$", is_dashed=True),
    ]


def _contours(optimum: Optimum, paper: Paper) -> ContourGenerator:
    """Return what traces the line of a level across the paper. `_Lines` says what a level is."""
    task = optimum.task
    samples = 2 if task.is_linear else _SAMPLES
    across = np.linspace(float(paper.columns[0]), float(paper.columns[-1]), samples)
    up = np.linspace(float(paper.rows[0]), float(paper.rows[-1]), samples)
    x1, x2 = np.meshgrid(across, up)
    if task.X.shape[1] == 1:
        height_above_f = x2 - _outputs(optimum, [x1])
        return contour_generator(x1, x2, height_above_f)
    return contour_generator(x1, x2, _outputs(optimum, [x1, x2]))


def _outputs(optimum: Optimum, coordinates: list[Matrix]) -> Matrix:
    """Return f on a grid. Plain sums and products give the same picture on every machine."""
    f = np.zeros_like(coordinates[0])
    for columns, factor in optimum.monomials.items():
        f += float(factor) * math.prod(coordinates[k] for k in columns)
    return f
