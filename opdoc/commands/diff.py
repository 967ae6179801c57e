"""`opdoc diff`."""

from pathlib import Path

import click

from opdoc import sources
from opdoc.commands import options, reporting
from opdoc.commands.options import Strings
from opdoc.diff.rules.behaviour_rules import behaviour_changed
from opdoc.render.terminal import console
from opdoc.render.wording import changes as worded


@click.command(
    epilog=options.examples(
        "opdoc diff 2.15 2.22",
        "opdoc diff installed pypi:tf-nightly --format markdown",
        "opdoc diff old.pbtxt new.pbtxt --ignore accepted.txt --fail-on warning",
    )
)
@click.argument("old")
@click.argument("new")
@reporting.report_options
@click.option("--all", "all_ops", is_flag=True, help="Include internal and test ops.")
@click.option("--ignore", "ignore_file", type=Path, metavar="FILE", help="Accept the changes that it lists.")
@click.option("--behaviour", is_flag=True, help="Also replay the same cases on both sides.")
@click.option("-v", "--verbose", is_flag=True, help="List the routine changes too.")
@options.custom_ops
def diff(
    old: str,
    new: str,
    format: str,
    fail_on: str,
    summary: Path | None,
    all_ops: bool,
    ignore_file: Path | None,
    behaviour: bool,
    verbose: bool,
    libraries: Strings,
    imports: Strings,
) -> None:
    """Report what changed in the ops from one SOURCE to another."""
    from msgspec.structs import asdict

    from opdoc.diff import ignore
    from opdoc.diff.compare import diff as compare
    from opdoc.render import reports

    entries = ignore.read_entries(ignore_file) if ignore_file else []
    with console.StderrProgress() as progress:
        # Custom ops go into each side that is live. With no such side, loading explains why not.
        live = [side for side in (old, new) if (libraries or imports) and sources.is_live(side)] or [old, new]
        before, after = (
            sources.load(side, *((libraries, imports) if side in live else ((), ())), progress)
            for side in (old, new)
        )
        comparison = compare(before.catalog, after.catalog, all_ops=all_ops)
        if behaviour:
            from opdoc.diff.behaviour import between

            measured, replayed = between(before, after, progress)
            comparison = comparison._replace(differences=comparison.differences + measured, replayed=replayed)
    result = worded.diff(comparison)
    changes, ignored, unused = ignore.apply(entries, result.changes)
    # Without --behaviour, a line for that rule has had no chance to match.
    unused = [line for line in unused if behaviour or line.rule != behaviour_changed.id]
    notes = [
        *result.notes,
        *(f"{ignore_file}, line {e.line}: {e.op} {e.rule} no longer matches a change." for e in unused),
    ]
    items = [reports.Item(change.op, change.rule, change.severity, change.message) for change in changes]
    verdict = reports.counts(items)
    if ignore_file:
        verdict += f", {len(ignored):,} ignored"
    report = reports.Report(
        f"{result.old.name} to {result.new.name}", items, notes, verdict, reporting.FAILING[fail_on]
    )
    document = asdict(result) | {
        "notes": notes,
        "changes": changes,
        "ignored": ignored,
        "unused_ignores": unused,
    }
    reporting.finish(report, document, format, summary, verbose=verbose)
