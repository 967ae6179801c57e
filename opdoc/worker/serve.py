"""The worker's main loop: call the function that a request names, and send back its result."""

from __future__ import annotations

import importlib
import os
import queue
import signal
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
    threading.Thread(target=watch_parent, args=(os.getppid(),), daemon=True).start()
    outgoing.write(b"\n" + wire.GREETING)
    outgoing.flush()
    while True:
        wire.send(outgoing, answer(*requests.get()))


def function_named(target: str) -> Any:
    module, function = target.rsplit(".", 1)
    return getattr(importlib.import_module("." + module, __package__), function)


def answer(target: str, arguments: dict[str, Any]) -> tuple[Any, tuple[str, str] | None]:
    """The result, or else the kind and the text of the exception."""
    try:
        return function_named(target)(**arguments), None
    except (Exception, SystemExit) as error:
        return None, (type(error).__name__, str(error))


def _listen(incoming: IO[bytes], requests: queue.Queue[Any]) -> None:
    for request in iter(lambda: wire.receive(incoming), None):
        requests.put(request)
    os._exit(0)


def watch_parent(parent: int, leads_group: bool = False) -> None:
    """The pipe stays open after the parent's death if a fork of the parent holds it."""
    while os.getppid() == parent:
        time.sleep(0.5)
    if leads_group:
        os.killpg(0, signal.SIGKILL)
    os._exit(0)
