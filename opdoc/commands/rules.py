"""`opdoc rules`."""

import click

from opdoc.commands import options
from opdoc.render.terminal import console


@click.command(epilog=options.examples("opdoc rules"))
def rules() -> None:
    """List the rules of `opdoc diff`, as a Markdown table."""
    from opdoc.diff.compare import RULES

    rows = [
        f"| `{rule.id}` | {rule.severity} | {rule.layer} | {rule.explanation} |" for rule in RULES.values()
    ]
    console.write_text(
        "\n".join(["| Rule | Severity | Layer | Meaning |", "| --- | --- | --- | --- |", *rows])
    )
