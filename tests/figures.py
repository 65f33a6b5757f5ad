"""Work a live figure through the messages that its page would send, and read what it drew."""

import numpy as np

from svmlab.explore.pointer import fractions


def send(figure, *events, sharp=0):
    """Send (phase, position) pairs, positions in fractions of the figure. Return the replies."""
    replies = []
    figure._canvas.send = lambda header, buffers=(): replies.append((header, buffers))
    events = [{"phase": phase, "x": x, "y": y, "reach": 0.02} for phase, (x, y) in events]
    figure._canvas._handle_custom_msg({"view": 1, "events": events, "sharp": sharp}, [])
    return replies


def spot(figure, point, panel=0):
    return fractions(figure._axes[panel], point)[0]


def drag(figure, start, end, panel=0):
    """Drag between two data positions."""
    start, end = spot(figure, start, panel), spot(figure, end, panel)
    return send(figure, ("down", start), ("move", end), ("up", end))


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
