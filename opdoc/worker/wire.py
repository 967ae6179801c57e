"""Messages between opdoc and its worker."""

from __future__ import annotations

import pickle
from typing import IO, Any

# Whatever an interpreter prints before this line is not the worker's.
GREETING = b"opdoc worker\n"


def send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message, protocol=4))
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    """The next message, or `None` once the other side has gone."""
    try:
        return pickle.load(pipe)
    except (EOFError, OSError, ValueError, pickle.UnpicklingError):
        return None
