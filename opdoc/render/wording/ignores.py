"""The words for the lines of an ignore file that accept nothing."""

from collections.abc import Iterable

from opdoc.diff.ignore import IgnoreFile, IgnoreLine

_DOUBTS = {
    "negated": "a line cannot be negated with `!`, so this one does nothing. List only what you accept.",
    "mistyped": "it starts with an op but names no rule, so it accepts nothing. `opdoc rules` lists them.",
}


def notes(file: IgnoreFile, unused: Iterable[IgnoreLine], noun: str) -> list[str]:
    texts = [(line, _DOUBTS[doubt]) for line, doubt in file.doubts]
    texts += [(entry.line, f"{entry.op} {entry.rule} no longer matches a {noun}.") for entry in unused]
    return [f"{file.name}, line {line}: {text}" for line, text in sorted(texts)]
