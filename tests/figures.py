"""Work a live figure through the messages that its page would send, and read what it drew."""

import re
from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits, load_iris
from sklearn.neighbors import KNeighborsClassifier

from svmlab import SVC, datasets, explore
from svmlab.explore.live.pointer import fractions

IMAGES, DIGITS = (part[:100] for part in load_digits(n_class=3, return_X_y=True))
READERS = SVC().fit(IMAGES, DIGITS), SVC(kernel="linear").fit(IMAGES, DIGITS)
IRIS, SPECIES = load_iris(return_X_y=True)
MANUAL = (Path(__file__).parents[1] / "docs" / "teaching.md").read_text(encoding="utf-8")
ARGUMENTS = {
    "bumps": (np.arange(4.0)[:, None], [0, 1, 1, 0]),
    "distance": ([3, 4], -10, [4, 3]),
    "kernel_cost": datasets.moons(60, noise=0.4),
    "lift": (),
    "line_by_hand": (*datasets.seven_points(), ([0, 1], -3.5)),
    "model": (KNeighborsClassifier(3), IRIS[::5, 2:], SPECIES[::5]),
    "outlier": datasets.six_targets(),
    "regressor": datasets.wave(),
    "saddle": (),
    "shatter": (),
    "shift_image": (*READERS, IMAGES, DIGITS),
    "spectrum": datasets.xor(),
    "tube_forces": datasets.wave(25),
    "tuning_map": datasets.moons(30, noise=0.4),
}


def example(name):
    """Return the explorer of this name, on some data that suit it."""
    if name == "Figure":  # The manual's example.
        names = {}
        exec(re.search(r"```python\n([^`]*explore\.Figure[^`]*)```", MANUAL)[1], names)
        return names["figure"]
    return getattr(explore, name)(*ARGUMENTS.get(name, datasets.seven_points()))


def send(figure, *events, **wishes):
    """Send (phase, position) pairs, positions in fractions of the figure. Return the replies."""
    events = [{"phase": phase, "x": x, "y": y, "reach": 0.02} for phase, (x, y) in events]
    return request(figure, *events, **wishes)


def request(figure, *events, may_fail=False, **wishes):
    replies = []
    figure._canvas.send = lambda header, buffers=(): replies.append((header, buffers))
    figure._canvas._handle_custom_msg({"view": 1, "events": events, **wishes}, [])
    if figure.error and not may_fail:
        raise figure.error
    return replies


def nudge(figure, handle, *by):
    return request(figure, {"phase": "nudge", "handle": handle, "by": by})


def type_key(figure, handle, key):
    return request(figure, {"phase": "key", "handle": handle, "key": key})


def spot(figure, point, panel=0):
    return fractions(figure._axes[panel], point)[0]


def drag(figure, start, end, panel=0, **options):
    """Drag between two data positions."""
    start, end = spot(figure, start, panel), spot(figure, end, panel)
    return send(figure, ("down", start), ("move", end), ("up", end), **options)


def tap(figure, point, panel=0):
    return send(figure, ("down", spot(figure, point, panel)), ("up", spot(figure, point, panel)))


def drawn(ax, name):
    """Return the points of every mark with this name."""
    shown = [a for a in ax.get_children() if a.get_gid() == name and a.get_visible()]
    lines = [line.get_xydata() for line in ax.lines if line in shown]
    paths = [patch.get_path().vertices for patch in ax.patches if patch in shown]
    points = np.vstack([np.empty((0, 2)), *lines, *paths])
    return points[~np.isnan(points[:, 0])]


def arrows(ax, name="arrow"):
    """Return the start and end of every arrow with this name."""
    return np.array([patch._posA_posB for patch in ax.patches if patch.get_gid() == name])
