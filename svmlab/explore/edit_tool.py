"""The buttons that choose whether a press moves, adds, relabels or removes a point."""

from enum import Enum, auto

import ipywidgets as widgets

from svmlab.plots.class_codes import CODES

_MARKER_SYMBOLS = dict(zip(CODES, "▲●▼✚★⬟", strict=True))  # as drawn by style.py
_PLAIN_POINT = 1  # The code of a point in data that have no classes.


class Edit(Enum):
    """What a press or a key does to the data."""

    MOVE = auto()
    ADD = auto()
    RELABEL = auto()
    REMOVE = auto()


class EditTool:
    """The buttons and keys that edit data. `codes` lists the classes' codes, and may be empty.

    Attributes
    ----------
    buttons : the widget, with a button for each edit and for each class that can be added.
    keys_help : what the page says of the keys that make the same edits.

    Examples
    --------
    >>> EditTool(codes=[-1, 1]).buttons.options
    ('move', 'add ●', 'add ▲', 'relabel', 'remove')
    """

    def __init__(self, codes: list[int]) -> None:
        self._code_for_button = _adding_buttons(codes)
        self._edit_for_button = {"move": Edit.MOVE}
        self._edit_for_button |= dict.fromkeys(self._code_for_button, Edit.ADD)
        self._edit_for_key = {"+": Edit.ADD, "Delete": Edit.REMOVE}
        self.keys_help = "+ adds, Delete removes."
        if codes:
            self._edit_for_button["relabel"] = Edit.RELABEL
            self._edit_for_key["l"] = Edit.RELABEL
            self.keys_help = "+ adds, L relabels, Delete removes."
        self._edit_for_button["remove"] = Edit.REMOVE
        self.buttons = widgets.ToggleButtons(options=list(self._edit_for_button))

    @property
    def chosen(self) -> Edit:
        """The edit that a press makes."""
        return self._edit_for_button[self.buttons.value]

    @property
    def code_to_add(self) -> int:
        """The class of the point that a press adds. Read it only while `chosen` is `Edit.ADD`."""
        return self._code_for_button[self.buttons.value]

    def for_key(self, key: str) -> Edit | None:
        """Return the edit that a key makes, if any."""
        return self._edit_for_key.get(key)


def _adding_buttons(codes: list[int]) -> dict[str, int]:
    """Return the text of each button that adds a point, with that point's code."""
    if not codes:
        return {"add": _PLAIN_POINT}
    if len(codes) == 2:
        codes = codes[::-1]  # Class +1 comes first, as in the legend.
    return {f"add {_MARKER_SYMBOLS[code]}": code for code in codes}
