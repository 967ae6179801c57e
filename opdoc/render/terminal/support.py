"""Where ops run, in the terminal."""

from collections import Counter
from collections.abc import Iterable, Sequence

from opdoc.render.terminal.screen import Screen
from opdoc.render.wording import support as wording
from opdoc.render.wording.phrases import count
from opdoc.schema.support import STATES, Measured, Support

COLOURS = {
    "yes": "green",
    "partial": "yellow",
    "flex": "yellow",
    "wrong": "red",
    "no": "red",
    "untested": "white",
}


def add_rows(screen: Screen, rows: Sequence[Support], shown: int) -> None:
    """With at most so many differences for each target."""
    for row in rows:
        dtypes = wording.dtypes_by_state(row)
        screen.line(f"{row.target:12} {row.state:8} {dtypes}".rstrip(), 1, hang=22, fg=COLOURS[row.state])
        for note in (*row.notes, *(each.message for each in row.differences[:shown])):
            screen.line(note, 3, hang=2)
        if len(row.differences) > shown:
            screen.line(f"and {count(len(row.differences) - shown, 'more difference')}", 3, dim=True)


def print_support(targets: Iterable[Measured], rows: Sequence[Support], *, whole: bool) -> None:
    """With `whole`, each op. Otherwise how many are in each state."""
    screen = Screen()
    if whole:
        for op in dict.fromkeys(row.op for row in rows):
            screen.heading(op)
            add_rows(screen, [row for row in rows if row.op == op], shown=100)
    else:
        counts = Counter((row.target, row.state) for row in rows)
        names = dict.fromkeys(row.target for row in rows)
        screen.table(
            [["", *STATES], *([name, *(f"{counts[name, s]:,}" for s in STATES)] for name in names)], 0
        )
    screen.add()
    for target in targets:
        screen.line(f"{target.name}: {wording.versions(target)}", dim=True)
    screen.print()
