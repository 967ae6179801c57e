"""Writing to the terminal."""

import os
import sys
import time
from typing import TYPE_CHECKING, Self

import msgspec

from opdoc.base.progress import Progress
from opdoc.render.escapes import one_line, printable

if TYPE_CHECKING:
    import rich.progress
    from rich.console import Console


def is_terminal() -> bool:
    return sys.stdout.isatty()


def wants_colour() -> bool:
    return is_terminal() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def rich_console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    stream = sys.stderr if stderr else sys.stdout
    plain = bool(os.environ.get("NO_COLOR")) or not stream.isatty()
    return Console(
        stderr=stderr, markup=False, emoji=False, highlight=False, color_system=None if plain else "auto"
    )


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


def write_json(value: object) -> None:
    write_bytes(msgspec.json.format(msgspec.json.encode(value), indent=2) + b"\n")


class StderrProgress(Progress):
    """Notes always, and a progress bar on a terminal."""

    def __init__(self) -> None:
        self._bar: rich.progress.Progress | None = None
        self._task = ""
        self._updated = 0.0

    def note(self, message: str) -> None:
        if self._bar:
            self._bar.console.print(one_line(message), soft_wrap=True)
        else:
            print(one_line(message), file=sys.stderr)

    def update(self, task: str, done: int = 0, total: int | None = None) -> None:
        if (task == self._task and time.monotonic() - self._updated < 0.05) or not sys.stderr.isatty():
            return
        bar = self._bar or self._start()
        if task != self._task:
            for old in bar.task_ids:
                bar.remove_task(old)
            bar.add_task(one_line(task), total=total, count="")
        self._task, self._updated = task, time.monotonic()
        bar.update(bar.task_ids[0], completed=done, count=f"{done:,}/{total:,}" if total else "")

    def _start(self) -> "rich.progress.Progress":
        from rich import progress

        self._bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TextColumn("{task.fields[count]}"),
            progress.TimeElapsedColumn(),
            console=rich_console(stderr=True),
            transient=True,
        )
        self._bar.start()
        return self._bar

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()
