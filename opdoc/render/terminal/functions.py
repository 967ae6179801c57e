"""A function's or a layer's page in the terminal."""

from opdoc.catalog.plain_text import lead, plain
from opdoc.render.terminal.screen import Screen
from opdoc.render.terminal.support import COLOURS
from opdoc.render.wording import functions as wording
from opdoc.schema.functions import Function
from opdoc.schema.ops import Catalog


def print_function(function: Function, catalog: Catalog) -> None:
    screen = Screen()
    screen.heading(f"{function.name}  [{function.kind}]")
    if function.aliases:
        screen.wrap(f"Also {', '.join(function.aliases)}", dim=True)
    screen.add()
    screen.line(function.call, fg="cyan")
    screen.wrap(wording.inputs(function), dim=True)
    screen.heading("Ops")
    if not function.ops:
        screen.line("This call makes none.", 1)
    width = max(map(len, function.ops), default=0)
    for name in function.ops:
        summary = plain(lead(op)) if (op := catalog.by_name.get(name)) else f"(not in {catalog.source.name})"
        screen.line(f"{name:{width}}  {summary}".rstrip(), 1, hang=width + 2)
    for call, ops in wording.by_call(function).items():
        screen.line(f"{call} also makes {', '.join(ops)}", 1)
    screen.heading("Where this call runs")
    for target, trip in function.targets.items():
        screen.line(f"{target:12} {trip.state:8} {wording.trip(trip)}", 1, hang=22, fg=COLOURS[trip.state])
    screen.print()
