"""Turn a stored lesson into a chapter: described pictures, recorded figures, and folded code."""

import ast
import base64
import html
import re
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_output

from svmlab.exercises.feedback import solution_source

# Sphinx wraps a formula of several lines in `split`, which takes no \tag. And a formula that holds
# its own number cannot shrink to fit a phone.
_TAGGED = r"\$\$([^$]*)\\tag\{([\d.]+)\}\s*\$\$"
_NUMBERED = r'<div class="numbered">\n\n$$\1\n$$\n\n<div class="number">(\2)</div></div>'
_RECORDED = (
    '<div class="svmlab-recorded" data-recording="{name}" data-src="../_static/{name}.js">'
    '<img src="../_static/{name}.png" alt="{alt}"></div>'
)


def is_live(cell: NotebookNode) -> bool:
    """Whether a cell ends with a live figure."""
    last = cell.get("outputs", [])[-1:]
    return any(o.get("data", {}).get("text/plain", "").startswith("Live figure.") for o in last)


def exercise_name(stub: str) -> str:
    """Return the name of the function that an exercise's cell asks for."""
    (name,) = (node.name for node in ast.parse(stub).body if isinstance(node, ast.FunctionDef))
    return name


def for_reading(notebook: NotebookNode, number: int, folder: Path) -> NotebookNode:
    """Change the notebook in place, and return it. Attached pictures become files in `folder`."""
    cells, notebook.cells = notebook.cells, []
    cells[0].source = cells[0].source.replace("# ", f"# {number}. ", 1)
    for cell in cells:
        notebook.cells.append(cell)
        tags = cell.metadata.setdefault("tags", [])
        if cell.cell_type == "markdown":
            cell.source = re.sub(_TAGGED, _NUMBERED, cell.source)
        if "exercise" in tags:
            cell.outputs = []
            notebook.cells.append(_solution(cell.source))
        for name, data in cell.pop("attachments", {}).items():
            file = folder / f"{number:02}-{cell.id}-{name}"
            file.write_bytes(base64.b64decode(data["image/png"]))
            cell.source = cell.source.replace(f"attachment:{name}", file.name)
        if is_live(cell):
            alt = html.escape(cell.outputs[-1].data["text/plain"])
            player = _RECORDED.format(name=f"{number:02}-{cell.id}", alt=alt)
            cell.outputs[-1] = new_output("display_data", {"text/html": player})
        for output in cell.get("outputs", []):
            if picture := output.get("metadata", {}).pop("image/png", None):
                cell.metadata["mystnb"] = {"image": {"alt": picture["alt"]}}
        if cell.metadata.get("jupyter", {}).get("source_hidden"):
            tags.append("hide-input")
    return notebook


def _solution(stub: str) -> NotebookNode:
    code = f"```python\n{solution_source(exercise_name(stub))}\n```"
    return new_markdown_cell(
        f'<details class="solution"><summary><b>Solution</b></summary>\n\n{code}\n\n</details>'
    )
