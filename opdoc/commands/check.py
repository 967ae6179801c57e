"""`opdoc check`."""

from pathlib import Path

import click

from opdoc import sources
from opdoc.commands import options, reporting
from opdoc.commands.options import Strings
from opdoc.render.terminal import console
from opdoc.render.wording.findings import verdict_document
from opdoc.schema.devices import Device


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
    document = verdict_document(check_model(read, target, kind), target)
    report = reports.of_verdict(str(model), document, target.source.name, reporting.FAILING[fail_on])
    reporting.finish(report, document, format, summary)
