"""Search results in the terminal."""

import re
import shutil
from collections.abc import Sequence

from opdoc.render.escapes import one_line
from opdoc.render.terminal import console
from opdoc.search.index import Entry

_Style = dict[str, object]
_STANDINGS = {"d": "deprecated", "i": "internal", "t": "test"}


def print_results(entries: Sequence[Entry], marks: Sequence[str]) -> None:
    """Two lines an op, cut to the terminal's width. In a pipe one whole line, with a tab in it."""
    if not console.is_terminal():
        for entry in entries:
            signature = one_line(f"{entry.name} :: {entry.signature}")
            console.write_text(f"{signature}\t{one_line(entry.summary)}".rstrip())
        return
    width = shutil.get_terminal_size().columns
    pattern = "|".join(sorted(map(re.escape, marks), key=len, reverse=True)) or "(?!)"
    for entry in entries:
        name = _marked(
            one_line(entry.name), f"({pattern})", {"fg": "magenta", "bold": True}, {"underline": True}
        )
        print(_fitted([*name, (f" :: {one_line(entry.signature)}", {"dim": True})], width))
        summary = _marked(one_line(entry.summary), rf"\b({pattern})", {}, {"bold": True})
        if entry.standing in _STANDINGS:
            summary.insert(0, (f"{_STANDINGS[entry.standing]} ", {"fg": "yellow"}))
        if any(text for text, _ in summary):
            print(_fitted([("    ", {}), *summary], width))


def _marked(text: str, pattern: str, style: _Style, mark: _Style) -> list[tuple[str, _Style]]:
    return [
        (part, style | mark if at % 2 else style) for at, part in enumerate(re.split(f"(?i){pattern}", text))
    ]


def _fitted(pieces: list[tuple[str, _Style]], width: int) -> str:
    too_long = sum(len(text) for text, _ in pieces) > width
    room, shown = width - 1 if too_long else width, []
    for text, style in pieces:
        shown.append(console.styled(text[: max(room, 0)], **style))
        room -= len(text)
    return "".join(shown) + ("…" if too_long else "")
