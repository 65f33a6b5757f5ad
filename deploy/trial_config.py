"""A hub to try on your own machine: `make hub`. Any name logs in, and every server runs as you.

So it is no hub for a class, and cannot become one. Its password is new at each start, it listens on
the loopback address only, and it refuses a login that a proxy has passed on.
"""

import os
import secrets
from pathlib import Path
from urllib.parse import urlsplit

from jupyterhub.auth import Authenticator
from jupyterhub.utils import random_port

PASSWORD, LOOPBACK = secrets.token_urlsafe(9), {"127.0.0.1", "localhost"}


class TrialLogin(Authenticator):
    def __init__(self, **options: object) -> None:
        super().__init__(**options)
        address = urlsplit(self.parent.bind_url).hostname
        if not {address, self.parent.ip or address} <= LOOPBACK:
            raise SystemExit(
                "The trial is for 127.0.0.1 only. For a class, use jupyterhub_config.py."
            )
        print(f"Open {self.parent.bind_url}, with any name and the password {PASSWORD}", flush=True)

    async def authenticate(self, handler: object, data: dict[str, str]) -> str | None:
        route = handler.request.headers.get("X-Forwarded-For", "").split(",")
        direct = len(route) == 1 and handler.request.host_name in LOOPBACK
        right = secrets.compare_digest(data["password"].encode(), PASSWORD.encode())
        return data["username"] if direct and right else None


c = get_config()
load_subconfig("jupyterhub_config.py", path=str(Path(__file__).parent))
c.JupyterHub.bind_url = f"http://127.0.0.1:{os.environ.get('PORT') or 8000}"
c.JupyterHub.hub_bind_url = f"http://127.0.0.1:{random_port()}"
c.ConfigurableHTTPProxy.api_url = f"http://127.0.0.1:{random_port()}"
c.JupyterHub.log_level = "WARN"
c.JupyterHub.authenticator_class = TrialLogin
c.Authenticator.allow_all = True
c.Authenticator.username_pattern = r"\w[\w.@-]*$"
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = f"{Path.cwd()}/home/{{username}}"
