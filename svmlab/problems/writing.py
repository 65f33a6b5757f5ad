"""Exact numbers, equations, tables and a picture of points, in Markdown."""

import base64
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

W, PHI = r"\mathbf{w}", r"\phi(\mathbf{x})"
NORM = r"\lVert\mathbf{w}\rVert"


def tex(value: Any) -> str:
    """Return a number, a vector or a matrix."""
    if np.ndim(value) == 2:
        rows = r" \\ ".join(" & ".join(map(tex, row)) for row in value)
        return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"
    if np.ndim(value) == 1:
        return f"({', '.join(map(tex, value))})"
    top, bottom = Fraction(value).as_integer_ratio()
    return str(top) if bottom == 1 else "-" * (top < 0) + rf"\tfrac{{{abs(top)}}}{{{bottom}}}"


def x(i: int) -> str:
    """Return the symbol of point i."""
    return rf"\mathbf{{x}}_{i}"


def total(factors: Iterable[Any], names: Iterable[str]) -> str:
    """Return a sum of multiples, as a person writes it. An empty name makes a constant."""
    terms = [
        f"{'-' if k < 0 else '+'} {'' if abs(k) == 1 and name else tex(abs(k))}{name}"
        for k, name in zip(factors, names, strict=True)
        if k
    ]
    return " ".join(terms).removeprefix("+ ") or "0"


def shown(*lines: str) -> str:
    """Return displayed equations, one above another."""
    return "\n\n$$\\begin{gathered} " + r" \\ ".join(lines) + " \\end{gathered}$$\n\n"


def table(rows: dict[str, Any]) -> str:
    """Return a table with a column for each point."""
    n = len(next(iter(rows.values())))
    lines = [["$i$", *map(str, range(n))], [":-:"] * (n + 1)]
    for name, values in rows.items():
        lines.append([f"${name}$", *(v if isinstance(v, str) else f"${tex(v)}$" for v in values)])
    return "\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines) + "\n\n"


def points(X: Any, y: Any, **more: Any) -> str:
    """Return the table of some labelled points."""
    rows = {r"\mathbf{x}_i": X, "y_i": [f"${label:+}$" for label in y]}
    return table(rows | {rf"\{name}_i": values for name, values in more.items()})


def listed(rows: Sequence[Any]) -> str:
    """Return "point 1", or "points 1, 2 and 4"."""
    *first, last = map(str, rows)
    return f"points {', '.join(first)} and {last}" if first else f"point {last}"


def picture(X: Any, y: Any = None) -> str:
    """Return numbered points on squared paper. With no labels they are targets against inputs."""
    low, high = np.minimum(X.min(axis=0), 0), np.maximum(X.max(axis=0), 6) + 1
    (width, height), marks = 26 * (high - low) + 50, []

    def spot(a: int, b: int) -> tuple[int, int]:
        return 30 + 26 * (a - low[0]), 20 + 26 * (high[1] - b)

    (left, bottom), (right, top) = spot(*low), spot(*high)
    for a in range(low[0], high[0] + 1):
        marks.append(f'<path d="M{spot(a, 0)[0]} {top}V{bottom}" stroke="#ccc"/>')
        marks.append(f'<text x="{spot(a, 0)[0]}" y="{bottom + 20}" fill="#555">{a}</text>')
    for b in range(low[1], high[1] + 1):
        marks.append(f'<path d="M{left} {spot(0, b)[1]}H{right}" stroke="#ccc"/>')
        marks.append(f'<text x="{left - 17}" y="{spot(0, b)[1] + 4}" fill="#555">{b}</text>')
    for i, (u, v) in enumerate(spot(*point) for point in X):
        circle = f'<circle cx="{u}" cy="{v}" r="6" fill="#0072b2"/>'
        triangle = f'<path d="M{u} {v - 8}l7 12h-14z" fill="#d55e00"/>'
        marks.append(circle if y is None or y[i] > 0 else triangle)
        marks.append(f'<text x="{u + 11}" y="{v - 6}" font-weight="bold">{i}</text>')
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        'font-family="sans-serif" font-size="12" text-anchor="middle">'
        f'<rect width="100%" height="100%" fill="white"/>{"".join(marks)}</svg>'
    )
    data = base64.b64encode(svg.encode()).decode()
    return f"\n\n![The points of the table, on a grid.](data:image/svg+xml;base64,{data})\n\n"
