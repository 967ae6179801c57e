"""The worker's main loop: call the function that a request names, and send back its result."""

from __future__ import annotations

import importlib
import os
import queue
import threading
import time
from typing import IO, Any

from . import wire


def main() -> None:
    # TensorFlow and its ops write to stdout, so the pipes move out of their reach.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    requests: queue.Queue[Any] = queue.Queue()
    threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()
    threading.Thread(target=_watch_parent, args=(os.getppid(),), daemon=True).start()
    outgoing.write(b"\n" + wire.GREETING)
    outgoing.flush()
    reply: tuple[Any, tuple[str, str] | None]
    while True:
        target, arguments = requests.get()
        module, function = target.rsplit(".", 1)
        try:
            reply = getattr(importlib.import_module("." + module, __package__), function)(**arguments), None
        except (Exception, SystemExit) as error:
            reply = None, (type(error).__name__, str(error))
        wire.send(outgoing, reply)


def _listen(incoming: IO[bytes], requests: queue.Queue[Any]) -> None:
    for request in iter(lambda: wire.receive(incoming), None):
        requests.put(request)
    os._exit(0)


def _watch_parent(parent: int) -> None:
    """The pipe stays open after the parent's death if a fork of the parent holds it."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(0)
