"""Writing to the terminal."""

import contextlib
import os
import sys
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NoReturn, Self

import click
import msgspec

from opdoc.base.progress import Progress
from opdoc.render.escapes import one_line, printable

if TYPE_CHECKING:
    from tqdm import tqdm


def is_terminal() -> bool:
    return sys.stdout.isatty()


def wants_colour() -> bool:
    return is_terminal() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def styled(text: str, **style: Any) -> str:
    return click.style(text, **style) if text and style and wants_colour() else text


def write_text(text: str) -> None:
    sys.stdout.write(printable(text) + "\n")


def write_bytes(data: bytes) -> None:
    sys.stdout.flush()
    view = memoryview(data)
    while view:  # An unbuffered stream may take only a part.
        view = view[sys.stdout.buffer.write(view) :]
    sys.stdout.buffer.flush()


def discard_output() -> None:
    """After a write has failed, keep the flush at exit from failing again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextlib.contextmanager
def surviving_a_closed_pipe() -> Iterator[None]:
    """`| head` must not turn a break into a pass."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        discard_output()


def write_json(value: object) -> None:
    write_bytes(msgspec.json.format(msgspec.json.encode(value), indent=2) + b"\n")


class StderrProgress(Progress):
    """Notes always, and a progress bar on a terminal."""

    def __init__(self) -> None:
        self._bar: tqdm[NoReturn] | None = None
        self._task = ""
        self._lock = threading.Lock()

    def note(self, message: str) -> None:
        if self._bar is not None:
            self._bar.clear()
        print(one_line(message), file=sys.stderr)

    def update(self, task: str, done: int = 0, total: int | None = None) -> None:
        if not sys.stderr.isatty():
            return
        from tqdm import tqdm

        with self._lock:
            if self._bar is None or task != self._task:
                self.__exit__()
                layout = "{desc} {bar:30} {n:,}/{total:,} {elapsed}" if total else "{desc}…"
                self._bar, self._task = (
                    tqdm(desc=one_line(task), total=total, leave=False, bar_format=layout),
                    task,
                )
            self._bar.update(done - self._bar.n)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None
