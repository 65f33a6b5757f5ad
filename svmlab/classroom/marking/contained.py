"""nbgrader's step that runs a submission, such that a cell's fault costs no other cell's marks.

These are limits for accidents. They are no defence against code that means harm.
"""

import os
import re
import subprocess
import threading
import time
from contextlib import suppress
from typing import Any

import psutil
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat.v4 import new_output
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import is_grade
from traitlets import Float

from svmlab.classroom.driven import manager_for

_MOST_OUTPUT = 10_000_000  # characters, from one cell


class _Client(NotebookClient):
    """Kills its kernel when a cell passes a limit, and keeps the `cause`."""

    cause, deadline, size = "", float("inf"), 0

    def watch(self, megabytes: float, finished: threading.Event) -> None:
        kernel = psutil.Process(self.km.provisioner.pid)  # type: ignore[union-attr]
        while not finished.wait(0.1):
            with suppress(psutil.Error):
                family = [*kernel.children(recursive=True), kernel]
                if sum(process.memory_info().rss for process in family) > 1e6 * megabytes:
                    self.cause = f"used more than {megabytes:g} MB of memory"
                elif time.monotonic() > self.deadline:
                    self.cause = "did not finish in the time allowed"
                for process in family * bool(self.cause):
                    process.kill()

    def output(self, outs: Any, msg: Any, display_id: Any, cell_index: int) -> Any:
        self.size += len(str(msg["content"])) + 1000
        if self.size > _MOST_OUTPUT:
            self.cause = "printed too much"
            return None
        return super().output(outs, msg, display_id, cell_index)

    def on_cell_executed(self, execute_reply: Any, **_cell: Any) -> None:
        if "ask_exit" in str(execute_reply["content"].get("payload")):
            self.cause = "ended Python"


class Contained(NbGraderPreprocessor):  # type: ignore[misc]
    """Runs the cells. If one ends the kernel, a new kernel runs them all again without that one."""

    seconds = Float(30).tag(config=True)
    total_seconds = Float(300).tag(config=True)
    megabytes = Float(2000).tag(config=True)

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        faults: dict[int, str] = {}
        end = time.monotonic() + self.total_seconds
        while fault := self._attempt(nb, resources["metadata"]["path"], faults, end):
            faults |= fault
        for cell in filter(is_grade, nb.cells):
            for output in cell.get("outputs", []):
                if output.get("name") == "stderr":  # nbgrader gives no marks after a warning.
                    output.name = "stdout"
                if "traceback" in output:  # It would show the hidden tests.
                    output.traceback = [f"{output.ename}: {output.evalue}".rstrip(": ")]
        return nb, resources

    def _attempt(self, nb: Any, folder: str, faults: dict[int, str], end: float) -> dict[int, str]:
        client = _Client(
            nb,
            manager_for(nb),
            allow_errors=True,
            record_timing=False,
            shutdown_kernel="immediate",
            skip_cells_with_tag="\0",  # A skipped test would count as passed.
        )
        quiet = dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL)
        alone = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        finished = threading.Event()
        with client.setup_kernel(cwd=folder, env=alone, cleanup_kc=True, **quiet):
            threading.Thread(target=client.watch, args=(self.megabytes, finished)).start()
            try:
                for index, cell in enumerate(nb.cells):
                    late = time.monotonic() > end and "was not run: the notebook's time was used up"
                    if cell.cell_type == "code" and (cause := faults.get(index) or late):
                        text = f"This cell {cause}."
                        cell.outputs = [
                            new_output("error", ename="Stopped", evalue=text, traceback=[text])
                        ]
                        continue
                    client.deadline, client.size = time.monotonic() + self.seconds, 0
                    try:
                        client.execute_cell(cell, index)
                    except DeadKernelError:
                        return {index: client.cause or "crashed Python"}
                    if client.cause:
                        return {index: client.cause}
            finally:
                finished.set()
        return {}


class AsText(NbGraderPreprocessor):  # type: ignore[misc]
    """Keeps what a student wrote or displayed from becoming part of the feedback page's HTML."""

    def preprocess_cell(self, cell: Any, resources: Any, _index: int) -> tuple[Any, Any]:
        if cell.cell_type != "code" and not cell.metadata.get("nbgrader", {}).get("locked"):
            cell.source = re.sub(r"<(?=[A-Za-z/!?])", "< ", cell.source)
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            for kind in data.keys() - {"text/plain", "image/png"}:
                del data[kind]
        return cell, resources


def reason(cell: Any) -> str:
    """Return one line on why a cell failed, or "" if it did not."""
    outputs = cell.get("outputs", [])
    error = next((output for output in outputs if "ename" in output), None)
    if error is None:
        return ""
    told = re.search(r"(?m)^[✗○] (.*(\n {4}.*)*)", "".join(o.get("text", "") for o in outputs))
    text = error.evalue if error.ename == "Stopped" else f"{error.ename}: {error.evalue}"
    text = "a test failed" if text == "AssertionError: " else text.removeprefix("AssertionError: ")
    return " ".join((told[1] if told and error.ename == "AssertionError" else text).split())[:200]
