"""Start the real `svmlab` command, and drive its pages as a person would."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import nbformat
import psutil
import pytest

BROWSERS = "chromium", "chromium-browser", "google-chrome"


def find_chromium():
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def require(*names, path=None):
    """Return the first of these programs that is installed. With none, skip; in CI, fail."""
    if found := next(filter(None, (shutil.which(name, path=path) for name in names)), None):
        return found
    stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    stop(f"{names[0]} is not installed.")


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "Timed out."
        time.sleep(0.1)
    return result


@dataclass
class Server:
    process: subprocess.Popen
    log: Path
    url: str = ""

    @property
    def output(self):
        return self.log.read_text(encoding="utf-8")

    def address(self, path):
        return self.url.split("/", 3)[0] + "//" + self.url.split("/")[2] + path

    def kernels(self):
        found = []
        for child in psutil.Process(self.process.pid).children(recursive=True):
            try:
                found += [child] * ("ipykernel_launcher" in child.cmdline())
            except psutil.NoSuchProcess:
                continue
        return found


def _without_authors_extensions(config):
    """A student's install has none of these, and they would double the time of each start."""
    tools = "formgrader", "validate_assignment", "assignment_list", "course_list"
    off = dict.fromkeys(["jupytext", "jupyterlab_jupytext"], False)
    off |= {f"nbgrader.server_extensions.{tool}": False for tool in tools}
    page = dict.fromkeys(["jupyterlab-jupytext", "@jupyter/nbgrader"], True)
    files = {"jupyter_server_config.d/authors.json": {"ServerApp": {"jpserver_extensions": off}}}
    files["labconfig/page_config.json"] = {"disabledExtensions": page}
    for name, settings in files.items():
        (config / name).parent.mkdir(parents=True, exist_ok=True)
        (config / name).write_text(json.dumps(settings), encoding="utf-8")


def svmlab(*arguments, **options):
    return serve("svmlab", *arguments, **options)


@contextmanager
def serve(*arguments, cwd, python=sys.executable, stdin=subprocess.DEVNULL):
    """Run a module in `cwd`, with Jupyter's own files kept there too."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    _without_authors_extensions(cwd / ".jupyter" / "JUPYTER_CONFIG_DIR")
    folders = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"
    environment = os.environ | {name: str(cwd / ".jupyter" / name) for name in folders}
    command = [python, "-m", *map(str, arguments), "--no-browser", f"--port={port}"]
    with (cwd / "server.log").open("w") as log:
        process = subprocess.Popen(
            command,
            cwd=cwd,
            env=environment,
            stdin=stdin,
            stdout=log,
            stderr=log,
        )
    server = Server(process, cwd / "server.log")
    try:
        until(lambda: re.search(r"127\.0\.0\.1\S+token=", server.output) or process.poll(), 90)
        assert process.poll() is None, server.output
        server.url = re.search(r"http://127\.0\.0\.1\S+token=\w+", server.output)[0]
        yield server
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):  # The tests of Ctrl-C judge how a server stops.
            process.wait(5)
        process.kill()
        process.wait()


def write_notebook(path, *cells):
    """Write cells given as source, or as (source, slide type). Markdown starts with "md:"."""
    notebook = nbformat.v4.new_notebook()
    notebook.metadata.kernelspec = {
        "name": "python3",
        "display_name": "Python",
        "language": "python",
    }
    for cell in cells:
        source, kind = (cell, None) if isinstance(cell, str) else cell
        new = (
            nbformat.v4.new_markdown_cell if source.startswith("md:") else nbformat.v4.new_code_cell
        )
        metadata = {"slideshow": {"slide_type": kind}} if kind else {}
        notebook.cells.append(new(source.removeprefix("md:"), metadata=metadata))
    nbformat.write(notebook, path)
    return path


def open_in_lab(page, url):
    page.goto(url)
    page.locator(".jp-Notebook .jp-Cell").first.wait_for()
    wait_for_kernel(page)


def wait_for_kernel(page):
    page.locator("#jp-main-statusbar").get_by_text("| Idle").wait_for()


def menu(page, name, item):
    page.get_by_role("menuitem", name=name, exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def open_deck(page, url):
    page.goto(url)
    page.locator("body[data-deck=ready]").wait_for(timeout=300_000)


def present(page):
    return page.locator("section.present > section.present")


def frames(canvas):
    return int(canvas.get_attribute("data-frame"))


def pixels(canvas):
    return canvas.evaluate("canvas => canvas.toDataURL()")


def readout(canvas):
    return canvas.get_attribute("aria-label")


def handles(canvas):
    """Return where on the screen the things that can be dragged are, once the figure rests."""
    found = json.loads(until(lambda: canvas.get_attribute("data-handles")))
    box = canvas.bounding_box()
    return [(box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"]) for x, y in found]


def drag(page, start, end, steps=8):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=steps)
    page.mouse.up()


class Finger:
    def __init__(self, page):
        self.tools = page.context.new_cdp_session(page)

    def touch(self, kind, *spots):
        spots = [{"x": x, "y": y} for x, y in spots]
        self.tools.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": spots})

    def drag(self, start, end):
        self.touch("Start", start)
        if start != end:
            self.touch("Move", ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2))
            self.touch("Move", end)
        self.touch("End")
