"""Turn a stored lesson into a chapter: described pictures, and folded solutions and plotting."""

import ast

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from svmlab.exercises.feedback import solution_source

_SHORT = 6  # lines of code that are not worth folding


def for_reading(notebook: NotebookNode, number: int) -> NotebookNode:
    """Change the notebook in place, and return it."""
    cells, notebook.cells = notebook.cells, []
    cells[0].source = cells[0].source.replace("# ", f"# {number}. ", 1)
    for cell in cells:
        notebook.cells.append(cell)
        tags = cell.metadata.setdefault("tags", [])
        if "exercise" in tags:
            cell.outputs = []
            notebook.cells.append(_solution(cell.source))
        for output in cell.get("outputs", []):
            if picture := output.get("metadata", {}).pop("image/png", None):
                cell.metadata["mystnb"] = {"image": {"alt": picture["alt"]}}
                if "show-code" not in tags and cell.source.count("\n") >= _SHORT:
                    tags.append("hide-input")
    return notebook


def _solution(stub: str) -> NotebookNode:
    (name,) = (node.name for node in ast.parse(stub).body if isinstance(node, ast.FunctionDef))
    code = f"```python\n{solution_source(name)}\n```"
    return new_markdown_cell(
        f'<details class="solution"><summary><b>Solution</b></summary>\n\n{code}\n\n</details>'
    )
