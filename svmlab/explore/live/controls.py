"""Sliders and toggles, as ipywidgets."""

import math
from typing import Any

import ipywidgets as widgets

from svmlab.arrays import Vector
from svmlab.parameters import require_number

# While a slider is held, its moves travel with the canvas's requests. See sliders.js.
_ON_RELEASE = {"continuous_update": False}


def slider(text: str, value: float, low: float, high: float, step: float) -> Any:
    """Return a slider, stretched if need be to hold the value. An integer step gives integers."""
    low, high = min(low, value), max(high, value)
    if isinstance(step, int):
        return widgets.IntSlider(value, low, high, step, description=text, **_ON_RELEASE)
    decimals = max(0, -math.floor(math.log10(step)))
    return widgets.FloatSlider(
        value,
        min=low,
        max=high,
        step=step,
        description=text,
        **_ON_RELEASE,
        readout_format=f".{decimals}f" if math.isclose(round(value, decimals), value) else ".5",
    )


def log_slider(text: str, value: float, low: float, high: float) -> Any:
    """Return a slider whose every step multiplies by the same factor."""
    # The steps are counted from the first value, or the page would show a rounded one.
    first, step = math.log10(value), math.log10(high / low) / 200
    return widgets.FloatLogSlider(
        value,
        min=first - step * max(1, round((first - math.log10(low)) / step)),
        max=first + step * max(1, round((math.log10(high) - first) / step)),
        step=step,
        description=text,
        **_ON_RELEASE,
        readout_format=".3s" if high > 1e3 else ".4g" if high == 1e3 else ".3g",
    )


def epsilon_slider(value: float, targets: Vector) -> Any:
    """Return a slider for ε that reaches a tube wide enough to hold every target."""
    require_number("epsilon", value, at_least=0)
    widest = float(targets.max() - targets.min()) / 2 or 1.0
    step = 10.0 ** math.floor(math.log10(widest / 50))
    return slider("ε", value, 0.0, step * math.ceil(widest / step), step)


def value_at(control: Any, position: float) -> float:
    """Return a slider's value when its knob is at a position, which for a log slider is a power."""
    if isinstance(control, widgets.IntSlider):
        return round(position)
    return 10**position if isinstance(control, widgets.FloatLogSlider) else float(position)


def described(slider: Any) -> dict[str, object]:
    """Return what the page needs, to announce a slider's name and true value."""
    return {"name": slider.description, "log": isinstance(slider, widgets.FloatLogSlider)}


def checkbox(text: str, value: bool) -> Any:
    """Return a box to tick."""
    return widgets.Checkbox(value, description=text, indent=False)


def menu(text: str, value: Any, options: list[Any]) -> Any:
    """Return a drop-down menu."""
    return widgets.Dropdown(options=options, value=value, description=text)


def visible(control: Any, shown: bool) -> None:
    """Show or hide a control."""
    control.layout.display = None if shown else "none"


def close(widget: Any) -> None:
    """Close a widget and its parts. ipywidgets holds on to every widget until it is closed."""
    parts = [getattr(widget, name, None) for name in ("layout", "style")]
    widget.close()
    for part in [*getattr(widget, "children", ()), *filter(None, parts)]:
        close(part)
