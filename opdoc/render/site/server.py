"""Serving a built site on loopback."""

import contextlib
import errno
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from opdoc.base.errors import OpdocError

DEFAULT_PORT = 8000


class _Handler(SimpleHTTPRequestHandler):
    def send_head(self) -> Any:
        path = unquote(self.path.partition("?")[0])
        if "/." in path or "\0" in path:  # A site's folder may hold a .git.
            self.send_error(HTTPStatus.NOT_FOUND)
            return None
        return super().send_head()

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass


def listen(folder: Path, port: int | None) -> ThreadingHTTPServer:
    """Without a port: the default one, or any that is free."""
    if not (folder / "index.html").is_file():
        raise OpdocError(f"{folder} holds no site. Make one with `opdoc build`.")
    handler = partial(_Handler, directory=str(folder.absolute()))
    try:
        return ThreadingHTTPServer(("127.0.0.1", DEFAULT_PORT if port is None else port), handler)
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return listen(folder, 0)
        raise OpdocError(f"Cannot listen on port {port or DEFAULT_PORT}: {error.strerror}.") from None
