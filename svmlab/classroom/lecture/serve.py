"""Serve a live deck on this machine.

Jupyter's configuration files are not read, so no setting in them can open the deck to other people.
"""

import asyncio
import logging
import secrets
import signal
from collections.abc import Callable
from http import HTTPStatus

from jupyter_server.auth.authorizer import AllowAllAuthorizer
from jupyter_server.auth.identity import IdentityProvider
from tornado import web

from svmlab.classroom.address import announce, new_token
from svmlab.classroom.lecture import event_loop
from svmlab.classroom.lecture.handlers import DeckServer
from svmlab.classroom.lecture.plan import Lecture
from svmlab.classroom.old_widgets import warn_of_old_widgets
from svmlab.classroom.ports import HOST

_COOKIE_SECRET_BYTES = 32
_LOOK_FOR_A_SIGNAL_EVERY = 0.1  # seconds
_PAGE_PATTERN = "()"  # The one deck is at the root, so the name in its address is empty.


class _NoToken(web.RequestHandler):
    """Takes the place of a login page, for a visitor whose address lacks the token."""

    def get(self) -> None:
        self.set_status(HTTPStatus.FORBIDDEN)
        self.write("Open the whole address that <code>svmlab slides</code> printed.")


def serve(read: Callable[[], Lecture], port: int, *, open_browser: bool) -> None:
    """Serve until interrupted. Each load of the page reads the lecture again."""
    warn_of_old_widgets()
    logging.getLogger("tornado").setLevel(logging.ERROR)
    decks = DeckServer(lambda _name: read(), root="/")
    event_loop.run(_serve(decks, port, open_browser=open_browser))


async def _serve(decks: DeckServer, port: int, *, open_browser: bool) -> None:
    identity = IdentityProvider(token=new_token())
    application = web.Application(
        [("/login", _NoToken), *decks.routes(_PAGE_PATTERN)],
        identity_provider=identity,
        authorizer=AllowAllAuthorizer(identity_provider=identity),
        cookie_secret=secrets.token_bytes(_COOKIE_SECRET_BYTES),
        xsrf_cookies=True,
        login_url="/login",
    )
    application.listen(port, HOST)

    interrupted = asyncio.Event()
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda _number, _frame: interrupted.set())
    announce(f"http://{HOST}:{port}/?token={identity.token}", open_browser=open_browser)
    while not interrupted.is_set():  # On Windows, Ctrl-C does not wake a loop that is waiting.
        await asyncio.sleep(_LOOK_FOR_A_SIGNAL_EVERY)
    await decks.change_show(None)
