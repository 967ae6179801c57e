"""An op's whole page in the terminal."""

from collections.abc import Iterable, Iterator, Sequence

from opdoc.catalog import releases
from opdoc.catalog.relatives import Relative
from opdoc.compat.since import since
from opdoc.example_model import Example
from opdoc.model import Arg, Attr, Op, Source
from opdoc.render import topics, wording
from opdoc.render.support import support_table
from opdoc.render.terminal_page import Page
from opdoc.render.terminal_run import add_example
from opdoc.signature import Style, native, signatures


def op_page(
    op: Op, source: Source, style: Style, relatives: Sequence[Relative], example: Example | None
) -> Page:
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
        page.line(signature.text, fg="cyan")
    _parts(page, op, "Inputs", op.inputs)
    for role in ("required", "optional", "inferred"):
        _parts(page, op, f"{role.capitalize()} attributes", [attr for attr in op.attrs if attr.role == role])
    _parts(page, op, "Outputs", op.outputs)
    if op.description:
        page.heading("Description")
        page.prose(op.description, 1)
    if example:
        page.heading("Example")
        add_example(page, example, source, 1)
    page.heading("Details")
    for label, text in _details(op, relatives):
        page.wrap(f"{label}: {text}", 1, hang=2)
    _support(page, op, source, [example] if example else [])
    if not op.library and (known := since(op.name, source)):
        page.heading("History")
        page.wrap(f"Since {wording.first_release(known)}; in {releases.spans(known.releases)}.", 1)
        for release, additions in known.later.items():
            page.wrap(f"Since {release}: {wording.additions(additions)}", 1, hang=2)
    return page


def _parts(page: Page, op: Op, heading: str, parts: Sequence[Arg | Attr]) -> None:
    if parts:
        page.heading(heading)
    for part in parts:
        notes = ", ".join(note for note in wording.part_notes(op, part) if not note.startswith("inferred"))
        kind = native.type_text(part)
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


def _support(page: Page, op: Op, source: Source, examples: list[Example]) -> None:
    page.heading("Dtypes and devices")
    if op.kernels is None:
        page.wrap("This source holds definitions only, so its kernels are unknown.", 1)
        return
    table = support_table(op)
    ran = wording.measured(examples)
    devices = [wording.device_name(device) for device in table.devices]
    if not table.attrs:
        page.table([devices, table.states(ran)])
    for support in table.attrs:
        rows: Iterable[list[str]] = ([dtype or "any other", *cells] for dtype, cells in support.rows(ran))
        page.table([[support.attr.name, *devices], *rows])
        page.add()
    if table.attrs:
        page.wrap(
            "ran: it ran here. " * bool(ran)
            + "kernel: an implementation is registered. allowed: the definition accepts it, but it has none.",
            1,
            dim=True,
        )
    for note in wording.kernel_notes(op, source, table):
        page.wrap(note, 1)
