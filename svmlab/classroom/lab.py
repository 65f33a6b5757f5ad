"""Run JupyterLab on a working folder."""

import secrets
import warnings
from pathlib import Path
from typing import Any

from jupyterlab.labapp import LabApp

from svmlab import course
from svmlab.classroom.ports import HOST
from svmlab.classroom.server import announce


def serve(working: Path, port: int, *, open_browser: bool) -> None:
    """Serve until interrupted, starting on the first lesson."""
    token = "t" + secrets.token_hex(24)  # The letter stops Jupyter from reading it as a number.
    settings = {
        "ServerApp.root_dir": working,
        "ServerApp.ip": HOST,
        "ServerApp.port": port,
        "ServerApp.port_retries": 0,
        "ServerApp.allow_root": True,  # Containers often have no other user.
        "ServerApp.log_level": "ERROR",
        "ServerApp.kernel_websocket_connection_class": "svmlab.classroom.server.LiveConnection",
        "IdentityProvider.token": token,
        "ContentsManager.pre_save_hook": "svmlab.classroom.stored.before_save",
        "LabApp.log_level": "ERROR",
        # These three would go to the network.
        "LabApp.news_url": None,
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "LabApp.extension_manager": "readonly",
    }
    arguments = [f"--{name}={value}" for name, value in settings.items()]
    with warnings.catch_warnings(record=True):  # Jupyter's notes about its own deprecated options
        server = LabApp.initialize_server(argv=[*arguments, "--no-browser"])
    server.web_app.settings["page_config_hook"] = _without_news_prompt
    url = f"http://{HOST}:{port}/lab/tree/{course.lessons()[0].name}?token={token}"
    server.io_loop.add_callback(announce, url, open_browser)
    server.start()


def _without_news_prompt(_handler: Any, page: dict[str, Any]) -> dict[str, Any]:
    prompt = "@jupyterlab/apputils-extension:announcements"
    return page | {"disabledExtensions": [*page.get("disabledExtensions", []), prompt]}
