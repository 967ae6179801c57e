"""Search results in the terminal."""

import re
from collections.abc import Sequence

from opdoc.render.escapes import one_line
from opdoc.render.terminal import console
from opdoc.search.index import Entry

_STANDINGS = {"d": "deprecated", "i": "internal", "t": "test"}


def print_results(entries: Sequence[Entry], marks: Sequence[str]) -> None:
    """Two lines an op, cut to the terminal's width. In a pipe one whole line, with a tab in it."""
    if not console.is_terminal():
        for entry in entries:
            signature = one_line(f"{entry.name} :: {entry.signature}")
            console.write_text(f"{signature}\t{one_line(entry.summary)}".rstrip())
        return
    from rich.text import Text

    out = console.rich_console()
    pattern = "|".join(sorted(map(re.escape, marks), key=len, reverse=True))
    for entry in entries:
        name, summary = (
            Text(one_line(entry.name), "bold magenta"),
            Text(one_line(entry.summary)),
        )
        if pattern:
            name.highlight_regex(f"(?i){pattern}", "underline")
            summary.highlight_regex(rf"(?i)\b(?:{pattern})", "bold")
        standing = (f"{_STANDINGS[entry.standing]} ", "yellow") if entry.standing in _STANDINGS else ""
        lines = [Text.assemble(name, (f" :: {one_line(entry.signature)}", "dim"))]
        lines += [Text.assemble("    ", standing, summary)] * bool(summary or standing)
        for line in lines:
            out.print(line, no_wrap=True, overflow="ellipsis")
