"""An op's whole page in the terminal.

Rich's tables and Markdown take longer to import than `show` may take in all, so this lays out lines itself.
"""

import re
import shutil
import textwrap
from collections.abc import Iterable, Iterator, Sequence

import click

from opdoc import kernels
from opdoc.catalog.relatives import Relative
from opdoc.model import Arg, Attr, Op, Source
from opdoc.render import console, topics, wording
from opdoc.signature import Style, native, signatures

_MAX_WIDTH = 100
_INDENT = "  "
_BLOCK = re.compile(
    r"^ *```.*?\n(.*?)(?:^ *```$|\Z)|((?:[^\n]+\n?)+?)(?=\n|^ *```|\Z)", re.DOTALL | re.MULTILINE
)
_KEEP_LINES = re.compile(r"^(?: {2,}|>>>|\$\$|[*+|-] |\d+\. )|^\S+ (?:<-|[-+*/:]?=|==>) ", re.MULTILINE)
_FIGURE = re.compile(r"""(?:<div\b[^<>]*>\s*)?<img\b[^<>]*?\bsrc=["']([^"'<>]+)["'][^<>]*>(?:\s*</div>)?""")


class Page:
    """Lines of text that are safe for a terminal, and coloured only where it wants colour."""

    def __init__(self) -> None:
        self.width = max(30, min(_MAX_WIDTH, shutil.get_terminal_size((_MAX_WIDTH, 24)).columns))
        self._colour = console.wants_colour()
        self._lines: list[str] = []

    def add(self, text: str = "", depth: int = 0, **style: str | bool) -> None:
        """Lines as they are."""
        for line in console.printable(text).split("\n"):
            styled = click.style(line, **style) if style and self._colour else line  # type: ignore[arg-type]
            self._lines.append(_INDENT * depth + styled if line else "")

    def wrap(self, text: str, depth: int = 0, hang: int = 0, **style: str | bool) -> None:
        width = self.width - len(_INDENT) * depth
        lines = textwrap.wrap(
            text, width, subsequent_indent=" " * hang, break_on_hyphens=False, break_long_words=False
        )
        for line in lines:
            self.add(line, depth, **style)

    def heading(self, text: str, colour: str = "magenta") -> None:
        if self._lines:
            self.add()
        self.wrap(text, fg=colour, bold=True)

    def prose(self, text: str, depth: int) -> None:
        text = _FIGURE.sub(r"Figure: \1", text).replace("@end_compatibility", "")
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


def op_page(op: Op, source: Source, style: Style, relatives: Sequence[Relative]) -> Page:
    page = Page()
    page.heading("  ".join([op.name, *(f"[{badge}]" for badge in wording.badges(op))]))
    page.wrap(f"{topics.topic(op.category, bool(op.library)).title} · {source.name}", dim=True)
    if op.summary:
        page.add()
        page.wrap(op.summary)
    if op.deprecation:
        page.add()
        page.wrap(wording.deprecation(op), fg="yellow")
    page.add()
    for signature in signatures(op, style):
        if console.is_terminal():
            page.wrap(signature.text, hang=4, fg="cyan")
        else:
            page.add(signature.text)
    _parts(page, op, "Inputs", op.inputs)
    for role in ("required", "optional", "inferred"):
        _parts(page, op, f"{role.capitalize()} attributes", [attr for attr in op.attrs if attr.role == role])
    _parts(page, op, "Outputs", op.outputs)
    if op.description:
        page.heading("Description")
        page.prose(op.description, 1)
    page.heading("Details")
    for label, text in _details(op, relatives):
        page.wrap(f"{label}: {text}", 1, hang=2)
    _support(page, op, source)
    return page


def _parts(page: Page, op: Op, heading: str, parts: Sequence[Arg | Attr]) -> None:
    if parts:
        page.heading(heading)
    for part in parts:
        tokens = native.arg_type(part) if isinstance(part, Arg) else native.attr_type(part)
        notes = ", ".join(note for note in wording.part_notes(op, part) if not note.startswith("inferred"))
        kind = "".join(token.text for token in tokens)
        page.wrap(f"{part.name}: {kind}" + f"  ({notes})" * bool(notes), 1, hang=4, bold=True)
        page.prose(part.description, 2)


def _details(op: Op, relatives: Sequence[Relative]) -> Iterator[tuple[str, str]]:
    if op.python:
        if op.python.public_names:
            yield "Python API", ", ".join(op.python.public_names)
        yield "Raw op", op.python.raw_op or op.python.wrapper or "not in tf.raw_ops"
    yield "Gradient", wording.GRADIENTS[op.gradient]
    if advice := wording.ref_advice(op, relatives):
        yield "Graph only", advice
    if properties := wording.properties(op):
        yield "Properties", ", ".join(properties)
    for relation, names in wording.grouped_relatives(relatives).items():
        yield relation, ", ".join(names)


def _support(page: Page, op: Op, source: Source) -> None:
    page.heading("Dtypes and devices")
    if op.kernels is None:
        page.wrap("This source holds definitions only, so its kernels are unknown.", 1)
        return
    table = kernels.support_table(op)
    devices = [wording.device_name(device) for device in table.devices]
    if not table.attrs:
        page.table([devices, ["kernel" if served else "no kernel" for served in table.devices.values()]])
    for support in table.attrs:
        rows: Iterable[list[str]] = ([dtype or "any other", *cells] for dtype, cells in support.rows())
        page.table([[support.attr.name, *devices], *rows])
        page.add()
    if table.attrs:
        page.wrap(
            "kernel: an implementation is registered. allowed: the definition accepts it, but it has none.",
            1,
            dim=True,
        )
    for note in wording.kernel_notes(op, source, table):
        page.wrap(note, 1)
