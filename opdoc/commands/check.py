"""`opdoc check`."""

from pathlib import Path

import click

from opdoc import sources
from opdoc.catalog import releases
from opdoc.commands import options, reporting
from opdoc.commands.options import Strings
from opdoc.render import wording
from opdoc.render.terminal import console
from opdoc.schema.devices import Device

_SHOWN_NODES = 3


@click.command(
    epilog=options.examples(
        "opdoc check saved_model/ --against 2.8",
        "opdoc check frozen.pb --device gpu --format json",
        "opdoc check saved_model/ --import tensorflow_text",
    )
)
@click.argument("model", type=Path)
@click.option("--against", default="installed", metavar="SOURCE", help="The TensorFlow that should run it.")
@options.device
@reporting.report_options
@options.custom_ops
def check(
    model: Path,
    against: str,
    device: str,
    format: str,
    fail_on: str,
    summary: Path | None,
    libraries: Strings,
    imports: Strings,
) -> None:
    """Tell whether a model will run, without loading it.

    MODEL is a SavedModel, GraphDef or MetaGraph, binary or text.
    """
    from opdoc.models.check import check_model
    from opdoc.models.reading import read_model
    from opdoc.render import reports

    kind = Device.parse(device).kind
    read = read_model(model)
    with console.StderrProgress() as progress:
        target = sources.load(against, libraries, imports, progress).catalog
    verdict = check_model(read, target, kind)
    items = [reports.Item(f.op, f.rule, f.severity, f.message + _where(f.nodes)) for f in verdict.findings]
    breaks = any(item.severity == "breaking" for item in items)
    answer = (
        f"{'It will not run on' if breaks else 'Nothing stands against running it on'} {target.source.name}"
    )
    compatible = releases.spans(verdict.compatible_releases)
    size = f"{wording.count(sum(verdict.ops.values()), 'node')} of {wording.count(len(verdict.ops), 'op')}"
    report = reports.Report(
        f"{model} ({verdict.kind}, {size}) against {target.source.name} on {kind}",
        items,
        [*verdict.notes, f"Compatible bundled releases: {compatible or 'none'}."],
        answer + f" ({reports.counts(items).removesuffix(', 0 info')})." * bool(items) + "." * (not items),
        reporting.FAILING[fail_on],
    )
    reporting.finish(report, verdict, format, summary)


def _where(nodes: Strings) -> str:
    more = len(nodes) - _SHOWN_NODES
    return f"\nAt {', '.join(nodes[:_SHOWN_NODES])}" + f" and {more:,} more" * (more > 0) if nodes else ""
