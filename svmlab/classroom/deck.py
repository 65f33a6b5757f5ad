"""Decide where each cell of a notebook goes in its deck."""

from typing import Any


def arrange(notebook: Any) -> None:
    """Give each cell `metadata.place`, which the template follows.

    It holds the cell's `kind` (its standard slide type) and its `fragment`, the number of the step
    at which it appears on its slide. A notebook that marks no slides is split at its headings.
    """
    kinds = [cell.metadata.get("slideshow", {}).get("slide_type") or "-" for cell in notebook.cells]
    marked = bool({"slide", "subslide"} & set(kinds))
    fragment = 0
    for cell, kind in zip(notebook.cells, kinds, strict=True):
        heading = cell.cell_type == "markdown" and cell.source.lstrip().startswith("#")
        if heading and not marked and kind == "-":
            kind = "slide"
        fragment = 0 if kind in ("slide", "subslide") else fragment + (kind == "fragment")
        cell.metadata["place"] = {"kind": kind, "fragment": fragment}
