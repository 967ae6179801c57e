"""`opdoc check` and `opdoc explain`."""

import os
import re
import sys
from pathlib import Path

import click

from opdoc import sources
from opdoc.catalog import releases
from opdoc.commands import options, reporting
from opdoc.commands.options import Strings
from opdoc.devices import Device
from opdoc.errors import OpdocError
from opdoc.files import MEGABYTE, decode_log, read_file
from opdoc.render import console, wording

_MAX_LOG_BYTES = 64 * MEGABYTE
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
    from opdoc.compat.models.check import check_model
    from opdoc.compat.models.reading import read_model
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


@click.command(
    context_settings={"ignore_unknown_options": True},
    epilog=options.examples(
        """opdoc explain "Op type not registered 'ApproxTopK'\"""", "opdoc explain < server.log"
    ),
)
@click.argument("words", metavar="[TEXT|FILE...|-]", nargs=-1)
@options.as_json
@options.custom_ops
def explain(words: Strings, as_json: bool, libraries: Strings, imports: Strings) -> None:
    """Explain an error of TensorFlow's, or each one in a log."""
    from opdoc.compat.explain.diagnosis import explain as diagnose
    from opdoc.render.terminal_page import Page

    log = _log(words)
    with console.StderrProgress() as progress:
        custom = (
            sources.load(sources.INSTALLED, libraries, imports, progress).catalog
            if libraries or imports
            else None
        )
    diagnoses = diagnose(log, custom)
    if as_json:
        console.write_json({"diagnoses": diagnoses})
    elif diagnoses:
        page = Page()
        for diagnosis in diagnoses:
            page.heading(f"{diagnosis.op or 'An op'}: {diagnosis.cause}")
            page.line(diagnosis.message, 1, hang=0)
        page.print()
    if not diagnoses:
        message = "This text is not recognised as an error about what a TensorFlow lacks or disallows."
        (progress.note if as_json else console.write_text)(message)
        sys.exit(1)


def _log(words: Strings) -> str:
    text = " ".join(words)
    if option := next((word for word in words if re.fullmatch(r"--[a-z-]+", word)), None):
        raise click.NoSuchOption(option)
    if words and all(os.path.isfile(word) or re.fullmatch(r"\S+\.(log|txt|err|out)", word) for word in words):
        return "\n".join(decode_log(read_file(Path(word), _MAX_LOG_BYTES)) for word in words)
    if text in ("", "-"):
        if not text and sys.stdin.isatty():
            raise OpdocError("Give the error as an argument, or a log on standard input.")
        data = sys.stdin.buffer.read(_MAX_LOG_BYTES + 1)
        if len(data) > _MAX_LOG_BYTES:
            raise OpdocError(
                f"The log is larger than the limit of {_MAX_LOG_BYTES // MEGABYTE} MB. Pass its end."
            )
    else:
        data = os.fsencode(text)
    return decode_log(data)
