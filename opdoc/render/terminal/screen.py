"""A page of text for the terminal.

Importing a Markdown parser would make `show` a quarter slower, so prose is only split into its blocks.
"""

import re
import shutil
import textwrap
from collections.abc import Sequence

from opdoc.render import dialect
from opdoc.render.escapes import printable
from opdoc.render.terminal import console

_MAX_WIDTH = 100
_INDENT = "  "
_BLOCK = re.compile(
    r"^ *```.*?\n(.*?)(?:^ *```$|\Z)|((?:[^\n]+\n?)+?)(?=\n|^ *```|\Z)", re.DOTALL | re.MULTILINE
)
_KEEP_LINES = re.compile(r"^(?: {2,}|>>>|\$\$|[*+|-] |\d+\. )|^\S+ (?:<-|[-+*/:]?=|==>) ", re.MULTILINE)


class Screen:
    """Lines of text that are safe for a terminal, and coloured only where it wants colour."""

    def __init__(self) -> None:
        self.width = max(30, min(_MAX_WIDTH, shutil.get_terminal_size((_MAX_WIDTH, 24)).columns))
        self._lines: list[str] = []

    def add(self, text: str = "", depth: int = 0, **style: str | bool) -> None:
        """Lines as they are."""
        for line in printable(text).split("\n"):
            self._lines.append(_INDENT * depth + console.styled(line, **style) if line else "")

    def wrap(self, text: str, depth: int = 0, hang: int = 0, **style: str | bool) -> None:
        width = self.width - len(_INDENT) * depth
        lines = textwrap.wrap(
            text, width, subsequent_indent=" " * hang, break_on_hyphens=False, break_long_words=False
        )
        for line in lines:
            self.add(line, depth, **style)

    def line(self, text: str, depth: int = 0, hang: int = 4, **style: str | bool) -> None:
        """Wrapped on a terminal, but whole in a pipe, where a program looks for it."""
        if console.is_terminal():
            self.wrap(text, depth, hang, **style)
        else:
            self.add(text.replace("\n", " "), depth, **style)

    def heading(self, text: str, colour: str = "magenta") -> None:
        if self._lines:
            self.add()
        self.line(text, fg=colour, bold=True)

    def prose(self, text: str, depth: int) -> None:
        text = dialect.simplified(text, r"Figure: \1")
        for position, block in enumerate(_BLOCK.finditer(text)):
            if position:
                self.add()
            if block[1] is not None:
                self.add(block[1].rstrip(), depth + 1, fg="cyan")
            elif _KEEP_LINES.search(block[2]):
                self.add(block[2].rstrip(), depth)
            else:
                self.wrap(block[2], depth)

    def table(self, rows: Sequence[Sequence[str]], depth: int = 1) -> None:
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for position, row in enumerate(rows):
            line = "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))
            self.add(line.rstrip(), depth, bold=position == 0)

    def print(self) -> None:
        print("\n".join(self._lines))
