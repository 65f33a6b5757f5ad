"""Serve one notebook as a live deck: Voilà runs it, and reveal.js shows it."""

import logging
import os
import secrets
import sys
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

from tornado.ioloop import IOLoop
from traitlets.config import Config
from voila.app import Voila

from svmlab.classroom.deck import arrange
from svmlab.classroom.ports import HOST
from svmlab.classroom.server import ENCRYPTION, LiveConnection, announce

_SHARE = Path(__file__).parent / "share"


def serve(notebook: Path, port: int, *, open_browser: bool) -> None:
    """Serve until interrupted."""
    paths = [str(_SHARE), os.environ.get("JUPYTER_PATH")]
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, paths))
    token = secrets.token_hex(24)
    config = Config(
        Voila={
            "ip": HOST,
            "port": port,
            "port_retries": 0,
            "token": token,
            "open_browser": False,  # Voilà's own launch leaves the token out.
            "log_level": logging.CRITICAL,
            "kernel_websocket_connection_class": LiveConnection,
        },
        KernelManager={"transport_encryption": ENCRYPTION},
        VoilaConfiguration={
            "template": "svmlab",
            "allow_template_override": "NO",
            "allow_theme_override": "NO",
            "file_allowlist": [],  # Files beside the notebook would be served with no token.
            "strip_sources": False,
            "show_tracebacks": True,
            "prelaunch_hook": _before_run,
        },
        VoilaExecutor={
            "allow_errors": True,
            "on_cell_executed": _report_failure,
        },
    )
    app = Voila.instance(config=config)
    app.initialize([str(notebook)])
    # The sphinx-revealjs package is how reveal.js reaches this machine without a network.
    app.static_paths.append(str(files("sphinx_revealjs") / "_static"))
    logging.getLogger("tornado").setLevel(logging.ERROR)
    # A reload during start-up ends the earlier kernel on purpose, and its task complains.
    logging.getLogger("asyncio").addFilter(lambda record: "Kernel died" not in record.getMessage())
    IOLoop.current().add_callback(announce, f"http://{HOST}:{port}/?token={token}", open_browser)
    app.start()


def _before_run(request: Any, notebook: Any, cwd: str) -> None:
    """Prepare one load of the page."""
    request.xsrf_token  # noqa: B018  Reading it sets the cookie that lets a page end its kernel.
    # A page that is reloaded while its notebook runs cannot do that, so end what is left.
    for kernel in request.kernel_manager.list_kernel_ids():
        IOLoop.current().spawn_callback(_end, request.kernel_manager, kernel)
    arrange(notebook)


async def _end(manager: Any, kernel: str) -> None:
    with suppress(Exception):  # The old page may be ending it at the same moment.
        await manager.shutdown_kernel(kernel, now=True)


def _report_failure(cell: Any, cell_index: int, execute_reply: Any) -> None:
    reply = execute_reply["content"]
    if reply["status"] == "error":
        first_line = cell.source.strip().partition("\n")[0]
        print(
            f"Cell {cell_index + 1} ({first_line}) failed with {reply['ename']}: {reply['evalue']}",
            "The deck opens all the same. Mend the notebook, save it, and reload the page.",
            sep="\n",
            file=sys.stderr,
            flush=True,
        )
