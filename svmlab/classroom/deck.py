"""Decide where each cell of a notebook goes in its deck."""

import re
from typing import Any

_STARTS = "slide", "subslide"
_NUMBERED = re.compile(r"\$\$.*\\tag\{([\d.]+)\}\s*\$\$", flags=re.S)


def arrange(notebook: Any) -> None:
    """Give each cell `metadata.place`, which the template follows.

    It holds the cell's `kind` (its standard slide type) and its `fragment`, the number of the step
    at which it appears on its slide. A notebook that marks no slides is split at its headings.

    Its `steps` come from the cell's `metadata.slides`: pieces of Markdown that only the audience
    sees, before the cell itself. A heading starts a slide, and any other piece is a fragment.
    """
    kinds = [cell.metadata.get("slideshow", {}).get("slide_type") or "-" for cell in notebook.cells]
    marked = bool(set(_STARTS) & set(kinds))
    equations = _equations(notebook)
    fragment = 0

    def place(kind: str) -> dict[str, Any]:
        nonlocal fragment
        fragment = 0 if kind in _STARTS else fragment + (kind == "fragment")
        return {"kind": kind, "fragment": fragment}

    for cell, kind in zip(notebook.cells, kinds, strict=True):
        heading = cell.cell_type == "markdown" and cell.source.lstrip().startswith("#")
        if heading and not marked and kind == "-":
            kind = "slide"
        pieces = [] if kind == "skip" else cell.metadata.get("slides", [])
        steps = [
            place(_kind_of(text)) | {"source": _with_equations(text, equations)}
            for text in map(str, pieces if isinstance(pieces, list) else [pieces])
        ]
        begun = any(step["kind"] in _STARTS for step in steps)
        own = place("-" if begun and kind in _STARTS else kind)
        cell.metadata["place"] = own | {"steps": steps}


def _kind_of(text: str) -> str:
    if text.startswith("#"):
        return "subslide" if text.startswith("###") else "slide"
    return "fragment"


def _equations(notebook: Any) -> dict[str, str]:
    """Return each displayed equation that ends in a `\\tag`, by its number."""
    prose = (cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    displays = (shown for text in prose for shown in re.findall(r"\$\$.*?\$\$", text, flags=re.S))
    return {found[1]: found[0] for found in map(_NUMBERED.fullmatch, displays) if found}


def _with_equations(text: str, equations: dict[str, str]) -> str:
    """Replace a line that is only a number, such as (3.2), by that equation of the text."""
    return re.sub(r"^\(([\d.]+)\)$", lambda line: equations.get(line[1], line[0]), text, flags=re.M)
