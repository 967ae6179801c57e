"""The prose of an op, recovered from the docstring of its generated Python wrapper."""

import inspect
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from opdoc.catalog.plain_text import rejoined

_CODE = r"`[^`]*`"
# The generator opens each argument with a sentence on its type, which the signature already says.
_TYPE_SENTENCE = re.compile(
    rf"""An?\ (?:optional\ |mutable\ )?(?:`|list\ (?:of|with)\b|function\ decorated)(?:(?<=`)[^`]*`)?
    (?:{_CODE}|[^.`])*+\.
    (?:\s+(?:Must\ be\ one\ of\ the\ following\ types|Must\ have\ the\ same\ type\ as|Has\ the\ same\ type\ as
            |Defaults\ to(?=\s+`))(?:{_CODE}|[^.`])*+\.)*""",
    re.VERBOSE,
)
_PLACEHOLDER = "TODO: add doc."


@dataclass(frozen=True)
class Docstring:
    summary: str
    description: str
    parameters: dict[str, str]
    outputs: list[str]


def parse(docstring: str, parameters: Sequence[str]) -> Docstring:
    """Split a wrapper's docstring. `parameters` are the wrapper's own, in order."""
    first, _, rest = docstring.partition("\n")
    # Python 3.13 strips a docstring's indentation when it compiles.
    if indent := re.search(r"^( +)Args:$", rest, re.MULTILINE):
        rest = re.sub(rf"(?m)^ {{1,{len(indent[1])}}}", "", rest)
    text, found, sections = f"{first}\n{rest}".rpartition("\nArgs:\n")
    if not found:
        text, sections = sections, ""
    arguments, _, returns = sections.partition("\nReturns:\n")
    summary, description = _split_summary(text)
    return Docstring(summary, description, _entries(arguments, parameters), _outputs(returns))


def _split_summary(text: str) -> tuple[str, str]:
    summary, _, description = text.strip().partition("\n")
    description = description.strip("\n").rstrip()
    return ("", description) if summary == _PLACEHOLDER else rejoined(summary, description)


def _entries(section: str, names: Sequence[str]) -> dict[str, str]:
    wanted = list(names)
    entries: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in section.split("\n"):
        start = re.match(r"  (\w+):(?: |$)", line)
        if start and start[1] in wanted:
            wanted.remove(start[1])
            lines = entries[start[1]] = [line[start.end() :]]
        else:
            lines.append(line)
    return {name: _without_type("\n".join(lines)) for name, lines in entries.items()}


def _outputs(section: str) -> list[str]:
    if names := re.match(r"\s*A tuple of `Tensor` objects \(([\w, ]*)\)\.", section):
        order = names[1].split(", ")
        entries = _entries(section, order)
        return [entries.get(name, "") for name in order]
    text = section.strip()
    return [] if text in ("", "The created Operation.") else [_without_type(text)]


def _without_type(text: str) -> str:
    sentence = _TYPE_SENTENCE.match(text)
    # An output may have a hand-written sentence in place of the generated one.
    if sentence and not re.search(r"\bshape that\b", sentence[0]):
        text = text[sentence.end() :]
    if text.lstrip(" ").startswith("\n"):
        return textwrap.dedent(text).strip("\n").rstrip()
    return inspect.cleandoc(text).rstrip()
