"""`opdoc rules`."""

from typing import Any

import click

from opdoc.commands import options
from opdoc.diff import compare
from opdoc.models import checking
from opdoc.models.explain import causes
from opdoc.render import reports
from opdoc.render.terminal import console
from opdoc.schema.rules import Rule

RULES: dict[str, list[Rule[Any]]] = {
    "diff": list(compare.RULES.values()),
    "check": checking.RULES,
    "explain": causes.cause,
}


@click.command(epilog=options.examples("opdoc rules", "opdoc rules check"))
@click.argument("command", type=click.Choice(list(RULES)), required=False)
def rules(command: str | None) -> None:
    """List the rules of diff and check, and the causes that explain knows."""
    chosen = [rule for name in RULES if command in (name, None) for rule in RULES[name]]
    console.write_text(reports.rule_table(chosen))
