"""Choose a port for JupyterLab or for a deck. Both accept only local connections."""

import os
import socket

from svmlab.classroom import UsageError

HOST = "127.0.0.1"
ANY_HOST = ".*$"  # Tornado's pattern for a route that accepts every host name

_HIGHEST_PORT = 65535
_PORTS_TO_TRY = 100


def choose_port(asked: int | None, first: int) -> int:
    """Return the port that was asked for, or else the first free one from `first`."""
    if asked is None:
        return _first_free_port(first)
    if not 1 <= asked <= _HIGHEST_PORT:
        raise UsageError(f"--port must be from 1 to {_HIGHEST_PORT}; got {asked}.")
    obstacle = _obstacle(asked)
    if obstacle is not None:
        raise UsageError(f"port {asked} is {obstacle}. Choose another with --port.")
    return asked


def _first_free_port(first: int) -> int:
    ports = range(first, first + _PORTS_TO_TRY)
    for port in ports:
        if _obstacle(port) is None:
            return port
    raise UsageError(f"no port from {first} to {ports[-1]} is free. Choose another with --port.")


def _obstacle(port: int) -> str | None:
    """Return why a server could not listen on this port, or None if it could."""
    with socket.socket() as probe:
        # The server will set this option too. With it, a port that has just closed counts as free.
        if os.name == "posix":
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, port))
        except PermissionError:
            return "not open to this user"
        except OSError:
            return "already in use"
    return None
