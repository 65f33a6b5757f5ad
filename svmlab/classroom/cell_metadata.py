"""Read what a cell's metadata says about it: its tags, its place on slides, and its marking."""

from nbformat import NotebookNode


def has_tag(cell: NotebookNode, tag: str) -> bool:
    """Whether a cell has this tag."""
    return tag in cell.metadata.get("tags", [])


def is_folded(cell: NotebookNode) -> bool:
    """Whether a cell's source is collapsed in JupyterLab, so that a reader does not meet it."""
    return bool(cell.metadata.get("jupyter", {}).get("source_hidden"))


def slide_type(cell: NotebookNode) -> str:
    """Return Jupyter's slide type. A cell that has none continues the slide, which is "-"."""
    return str(cell.metadata.get("slideshow", {}).get("slide_type") or "-")


def is_skipped(cell: NotebookNode) -> bool:
    """Whether a deck leaves a cell out."""
    return slide_type(cell) == "skip"


def slide_texts(cell: NotebookNode) -> list[str]:
    """Return the pieces of Markdown that appear only on slides."""
    texts = cell.metadata.get("slides", [])
    if not isinstance(texts, list):  # A lecturer may write a single piece without a list.
        texts = [texts]
    return [str(text) for text in texts]


def holds_model_answer(cell: NotebookNode) -> bool:
    """Whether this is an answer cell of nbgrader's, as the lecturer wrote it."""
    grading = cell.metadata.get("nbgrader", {})
    is_from_handout = "checksum" in grading  # In a handout, a stub has replaced the answer.
    return bool(grading.get("solution")) and not is_from_handout
