"""Say why a cell failed, from the outputs that it has after it was run."""

from nbformat import NotebookNode

from svmlab.classroom.marking.contained import STOPPED
from svmlab.exercises.verdict import first_objection_in

_LONGEST_REASON = 200  # characters


def why_it_failed(cell: NotebookNode) -> str:
    """Return one line on why a cell failed, or "" if it did not."""
    outputs = cell.get("outputs", [])
    errors = [output for output in outputs if output.output_type == "error"]
    if not errors:
        return ""
    error = errors[0]
    if error.ename == STOPPED:
        text = error.evalue
    elif error.ename == "AssertionError":
        printed = "".join(output.get("text", "") for output in outputs)
        text = first_objection_in(printed) or error.evalue or "a test failed"
    else:
        text = f"{error.ename}: {error.evalue}"
    return " ".join(text.split())[:_LONGEST_REASON]
