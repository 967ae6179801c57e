"""`opdoc diff`, `opdoc history`, `opdoc versions` and `opdoc rules`."""

import os
from pathlib import Path

import click

from opdoc import sources
from opdoc.catalog import releases
from opdoc.commands import options, reporting
from opdoc.commands.options import Strings
from opdoc.errors import OpdocError
from opdoc.render import console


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
    verbose: bool,
    libraries: Strings,
    imports: Strings,
) -> None:
    """Report what changed in the ops from one SOURCE to another."""
    from msgspec.structs import asdict

    from opdoc.compat import ignore
    from opdoc.compat.diff import diff as compare
    from opdoc.render import reports

    entries = ignore.read_entries(ignore_file) if ignore_file else []
    with console.StderrProgress() as progress:
        # Custom ops go into each side that is live. With no such side, loading explains why not.
        live = [side for side in (old, new) if (libraries or imports) and sources.is_live(side)] or [old, new]
        before, after = (
            sources.load(side, *((libraries, imports) if side in live else ((), ())), progress).catalog
            for side in (old, new)
        )
    result = compare(before, after, all_ops=all_ops)
    changes, ignored, unused = ignore.apply(entries, result.changes)
    notes = [
        *result.notes,
        *(f"{ignore_file}, line {e.line}: {e.op} {e.rule} no longer matches a change." for e in unused),
    ]
    items = [reports.Item(change.op, change.rule, change.severity, change.message) for change in changes]
    verdict = reports.counts(items) + f", {len(ignored):,} ignored" * bool(ignore_file)
    report = reports.Report(
        f"{before.source.name} to {after.source.name}", items, notes, verdict, reporting.FAILING[fail_on]
    )
    document = asdict(result) | {
        "notes": notes,
        "changes": changes,
        "ignored": ignored,
        "unused_ignores": unused,
    }
    reporting.finish(report, document, format, summary, verbose=verbose)


@click.command(epilog=options.examples("opdoc history MatMul", "opdoc history ops_history_v2/Conv2D.pbtxt"))
@click.argument("subject", metavar="OP|FILE", shell_complete=options.complete_op)
@options.as_json
def history(subject: str, as_json: bool) -> None:
    """Tell an op's life across releases, or in an op history file."""
    from opdoc import lookup
    from opdoc.compat import history as histories
    from opdoc.render.terminal_compat import print_histories

    names = list(releases.op_names())
    matches = lookup.spellings(subject.removeprefix("tf.raw_ops."), names)
    is_file = os.sep in subject or ".pb" in subject or (not matches and os.path.exists(subject))
    if is_file:
        from opdoc.catalog.formats import read_revisions

        found = histories.of_revisions(read_revisions(Path(subject)))
    elif matches:
        found = [histories.of_op(matches[0])]
    elif subject.startswith("tf."):
        found = [
            histories.of_op(
                lookup.find_op(releases.catalog(next(reversed(releases.sources()))), subject).name
            )
        ]
    else:
        raise OpdocError(f"No bundled release has an op {subject[:80]!r}.{lookup.suggestion(subject, names)}")
    if as_json:
        console.write_json(found[0] if len(found) == 1 else found)
    else:
        print_histories(found, bundled=not is_file)


@click.command(epilog=options.examples("opdoc versions --json"))
@options.as_json
def versions(as_json: bool) -> None:
    """List the bundled releases of TensorFlow."""
    rows = [
        {"release": release, "version": s.version, "flavour": s.flavour, "graph_version": s.graph_version}
        for release, s in releases.sources().items()
    ]
    if as_json:
        console.write_json(rows)
        return
    for row in rows:
        console.write_text(
            "{release:6}{version:9}{flavour:4} build, GraphDef version {graph_version}".format(**row)
        )


@click.command(epilog=options.examples("opdoc rules"))
def rules() -> None:
    """List the rules of `opdoc diff`, as a Markdown table."""
    from opdoc.compat.diff import RULES

    rows = [
        f"| `{rule.id}` | {rule.severity} | {rule.layer} | {rule.explanation} |" for rule in RULES.values()
    ]
    console.write_text(
        "\n".join(["| Rule | Severity | Layer | Meaning |", "| --- | --- | --- | --- |", *rows])
    )
