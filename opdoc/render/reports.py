"""The outcome of `diff` or `check` for CI: Markdown, GitHub annotations and JUnit."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from xml.etree import ElementTree

from opdoc.render import wording
from opdoc.render.escapes import one_line
from opdoc.schema.rules import SEVERITIES, Severity

# GitHub refuses a comment of over 65,536 characters.
_MARKDOWN_BYTES = 60_000
HEADINGS: dict[Severity, str] = {"breaking": "Breaking", "warning": "Warnings", "info": "Routine"}


class Item(NamedTuple):
    op: str
    rule: str
    severity: Severity
    message: str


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
    warnings = wording.count(found["warning"], "warning")
    return f"{found['breaking']:,} breaking, {warnings}, {found['info']:,} info"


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
            row = f"| `{item.rule}` | {_escaped(item.message)} |"
            room -= len(row.encode()) + 1
            if room < 0:
                lines += ["", f"And {len(items) - shown:,} more, which `--format json` lists."]
                break
            lines.append(row)
        lines += ["", "</details>"] * (severity == "info")
    return "\n".join(lines) + "\n"


def github(report: Report) -> str:
    def command(level: str, title: str, message: str) -> str:
        title, message = (one_line(text).replace("%", "%25") for text in (title, message))
        return f"::{level} title={title.replace(':', '%3A').replace(',', '%2C')}::{message}\n"

    levels = {"breaking": "error", "warning": "warning"}
    lines = [
        command(levels[i.severity], f"{i.op} ({i.rule})", i.message)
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
        name = item.rule + f" ({seen[item.op, item.rule]})" * (seen[item.op, item.rule] > 1)
        case = ElementTree.SubElement(suite, "testcase", classname=one_line(item.op), name=name)
        if item.severity in report.failing:
            ElementTree.SubElement(case, "failure", type=item.severity, message=one_line(item.message))
        else:
            ElementTree.SubElement(case, "system-out").text = one_line(item.message)
    if not report.items:
        ElementTree.SubElement(suite, "testcase", classname="opdoc", name="nothing to report")
    ElementTree.SubElement(suite, "system-out").text = one_line(" ".join([report.verdict, *report.notes]))
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, encoding="unicode") + "\n"


FORMATS = {"markdown": markdown, "github": github, "junit": junit}
