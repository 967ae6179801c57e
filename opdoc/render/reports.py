"""The outcome of `diff` or `check` for CI: Markdown, GitHub annotations and JUnit."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple
from xml.etree import ElementTree

from opdoc.catalog import releases
from opdoc.render.escapes import one_line
from opdoc.render.wording.phrases import count, some
from opdoc.schema.rules import SEVERITIES, Rule, Severity

# GitHub refuses a comment of over 65,536 characters.
_MARKDOWN_BYTES = 60_000
HEADINGS: dict[Severity, str] = {"breaking": "Breaking", "warning": "Warnings", "info": "Routine"}


class Item(NamedTuple):
    op: str
    rule: str
    severity: Severity
    message: str
    details: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return " ".join([self.message, *self.details])


class Report(NamedTuple):
    """`failing` are the severities that make the command fail."""

    title: str
    items: Sequence[Item]
    notes: Sequence[str]
    verdict: str
    failing: Sequence[Severity]

    @property
    def fails(self) -> bool:
        return any(item.severity in self.failing for item in self.items)

    def of(self, severity: Severity) -> list[Item]:
        return [item for item in self.items if item.severity == severity]


def counts(items: Sequence[Item]) -> str:
    found = Counter(item.severity for item in items)
    warnings = count(found["warning"], "warning")
    return f"{found['breaking']:,} breaking, {warnings}, {found['info']:,} info"


def of_verdict(model: str, verdict: dict[str, Any], against: str, failing: Sequence[Severity]) -> Report:
    items = []
    for found in verdict["findings"]:
        where = (f"At {some(found['nodes'], 3)}",) if found["nodes"] else ()
        items.append(Item(found["op"], found["rule"], found["severity"], found["message"], where))
    breaks = sum(item.severity == "breaking" for item in items)
    answer = f"{'It will not run on' if breaks else 'Nothing stands against running it on'} {against}"
    if items:
        answer += f" ({breaks:,} breaking, {count(len(items) - breaks, 'warning')})"
    size = f"{count(sum(verdict['ops'].values()), 'node')} of {count(len(verdict['ops']), 'op')}"
    title = f"{model} ({verdict['kind']}, {size}) against {against} on {verdict['device']}"
    compatible = releases.spans(verdict["compatible_releases"]) or "none"
    return Report(
        title,
        items,
        [*verdict["notes"], f"Compatible bundled releases: {compatible}."],
        f"{answer}.",
        failing,
    )


def _escaped(text: str) -> str:
    """Entities, since even an escaped `@name`, `#1` or URL becomes a link on GitHub."""
    text = re.sub(r"[\\`*\[\]|~$!]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", one_line(text)[:2000])
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"@|(?<!&)#|:(?=//)|(?<=www)\.", lambda match: f"{match[0]}&#8203;", text)


def markdown(report: Report) -> str:
    lines = [f"## {_escaped(report.title)}", "", f"**{_escaped(report.verdict)}**"]
    notes = [f"- {_escaped(note)}" for note in report.notes[:20]]
    lines += ["", *notes] if notes else []
    room = _MARKDOWN_BYTES - len("\n".join(lines).encode())
    for severity in SEVERITIES:
        if not (items := report.of(severity)):
            continue
        heading = f"{HEADINGS[severity]} ({len(items):,})"
        lines += ["", f"<details><summary>{heading}</summary>" if severity == "info" else f"### {heading}"]
        lines += ["", "| Rule | What |", "| --- | --- |"]
        for shown, item in enumerate(items):
            row = f"| `{item.rule}` | {_escaped(item.text)} |"
            room -= len(row.encode()) + 1
            if room < 0:
                lines += ["", f"And {len(items) - shown:,} more, which `--format json` lists."]
                break
            lines.append(row)
        if severity == "info":
            lines += ["", "</details>"]
    return "\n".join(lines) + "\n"


def github(report: Report) -> str:
    def command(level: str, title: str, message: str) -> str:
        title, message = (one_line(text).replace("%", "%25") for text in (title, message))
        return f"::{level} title={title.replace(':', '%3A').replace(',', '%2C')}::{message}\n"

    levels = {"breaking": "error", "warning": "warning"}
    lines = [
        command(levels[i.severity], f"{i.op} ({i.rule})", i.text)
        for i in report.items
        if i.severity in levels
    ]
    return "".join([*lines, command("notice", report.title, " ".join([report.verdict, *report.notes]))])


def junit(report: Report) -> str:
    failures = sum(item.severity in report.failing for item in report.items)
    totals = {"tests": str(len(report.items) or 1), "failures": str(failures), "errors": "0"}
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals, name=one_line(report.title))
    seen: Counter[tuple[str, str]] = Counter()
    for item in report.items:
        seen[item.op, item.rule] += 1
        name = f"{item.rule} ({seen[item.op, item.rule]})" if seen[item.op, item.rule] > 1 else item.rule
        case = ElementTree.SubElement(suite, "testcase", classname=one_line(item.op), name=name)
        if item.severity in report.failing:
            ElementTree.SubElement(case, "failure", type=item.severity, message=one_line(item.text))
        else:
            ElementTree.SubElement(case, "system-out").text = one_line(item.text)
    if not report.items:
        ElementTree.SubElement(suite, "testcase", classname="opdoc", name="nothing to report")
    ElementTree.SubElement(suite, "system-out").text = one_line(" ".join([report.verdict, *report.notes]))
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, encoding="unicode") + "\n"


def rule_table(rules: Sequence[Rule[Any]]) -> str:
    rows = [f"| `{rule.id}` | {rule.severity} | {rule.layer} | {rule.explanation} |" for rule in rules]
    return "\n".join(["| Rule | Severity | Layer | Meaning |", "| --- | --- | --- | --- |", *rows])


FORMATS = {"markdown": markdown, "github": github, "junit": junit}
