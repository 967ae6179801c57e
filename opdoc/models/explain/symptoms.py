"""Finding TensorFlow's errors in a log, however they were wrapped, prefixed, escaped or cut."""

import os
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from opdoc.catalog import releases
from opdoc.catalog.lookup import squash
from opdoc.schema import dtypes
from opdoc.schema.devices import COMPILED, CPU
from opdoc.schema.ops import Value

Cause = Literal[
    "unknown-op", "unknown-attr", "missing-attr", "dtype-not-allowed", "attr-value", "no-kernel",
    "no-xla-kernel", "deprecated-op", "no-gradient", "ref-op-eager", "python-callback",
]  # fmt: skip

_NEARBY = 3000
_ESCAPES = {r"\n": "\n", r"\t": " ", r"\r": "", r"\'": "'", r"\"": '"', r"\u003c": "<", r"\u003e": ">"}
_ESCAPES |= {r"\u0027": "'", "&lt;": "<", "&gt;": ">", "&#39;": "'", "&quot;": '"'}
_QUOTES = str.maketrans(dict.fromkeys('\u2018\u2019\u201c\u201d"`', "'"))
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,40}[A-Za-z]")
_LOG_PREFIX = re.compile(
    r"""(?mx) ^[ \t]*+ (?: (?:
        \d{4}[-/]\d\d[-/]\d\d[T ][\d:.,+Z-]++ | \d\d:\d\d:\d\d[\d.,]*+ | [A-Z][a-z]{2}\ +\d\d?\ [\d:]{8}\ \S++
        | (?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|CRITICAL|stderr|stdout)\b(?::[\w.]++:)?
        | [IWEF](?:\d{4})?(?=\ )
        | (?:\d++\ ++)?[\w./-]{1,200}+:\d++\] | [\w.-]{1,80}+\[\d++\]: | [\w.-]{1,80}+\ *+\|
        | \[(?!DT_|Op:|\[|[CG]PU)[^\]=\n]{1,80}+\] | [>|#-](?=\ )
    ) [ \t:]*+ ){1,8}+"""
)


class Symptom(NamedTuple):
    """`op` is `None` where the text was cut before it."""

    cause: Cause
    op: str | None
    attrs: tuple[tuple[str, Value], ...] = ()
    device: str = CPU


def _loose(pattern: str) -> re.Pattern[str]:
    """Any character may follow a line break. `{name}` captures a word, and `…` skips some text."""
    parts = []
    for part in re.findall(r"\{\w+\}|\S", pattern):
        if len(part) > 1:
            parts.append(rf"(?P<{part[1:-1]}>(?:[\w>./-] ?){{1,200}}{'' if pattern.endswith(part) else '?'})")
        else:
            parts.append(".{0,300}?" if part == "…" else re.escape(part))
    return re.compile(" ?".join(parts))


_FORMS: list[tuple[Cause, re.Pattern[str]]] = [
    (cause, _loose(pattern))  # type: ignore[misc]
    for cause, patterns in {
        "unknown-op": ("type not registered '{op}", "No op named {op}", "Unknown op '{op}"),
        "unknown-attr": ("mentions attr '{attr}'", "mentions attribute {attr} which is not"),
        "missing-attr": ("missing attr '{attr}'", "missing attrs '{attr}'"),
        "dtype-not-allowed": (
            "for attr '{attr}' of {value} is not in the list",
            "passed to parameter '{parameter}' has DataType {value} not in list",
        ),
        "attr-value": (
            "for attr '{attr}' of '{value}' is not in the list",
            "Attr '{attr}' of '{op}' Op passed string '{value}' not in",
        ),
        "no-kernel": (
            "registered to support Op '{op}",
            "No registered '{op}' OpKernel for {device} devices",
            "No registered '{op}' OpKernel for '{device}' devices",
            "not find device for node",
            "not find valid device for node",
            "All kernels registered for op {op}",
            "no supported kernel for {device} devices is available",
        ),
        "deprecated-op": ("Op {op} is not available in Graph", "Op {op} is deprecated. It will cease"),
        "no-gradient": (
            "registry has no entry for: {op}",
            "No gradient defined for operation … (op type: {op}",
        ),
        "ref-op-eager": (" op does not support eager execution",),
        "python-callback": ("callback pyfunc_{number} is not found", "callback with token=pyfunc_{number}"),
    }.items()
    for pattern in patterns
]
_OP_NEARBY = [
    _loose(form)
    for form in (
        "Op<name={op}",
        "}} = {op}",
        "for op {op}",
        "[Op:{op}",
        "(op: '{op}",
        "Op: {op}",
        "{{node {op}",
    )
]


def find(log: str) -> list[Symptom]:
    readings = [(text, _matches(text)) for text in _readings(log)]
    text, found = max(readings, key=lambda reading: len(reading[1]))
    found.sort(key=lambda item: item[0])
    symptoms: dict[Symptom, None] = {}
    seen = set()
    for at, (start, cause, match) in enumerate(found):
        # An error's details end where one of another kind, or the same one again, begins.
        later = (s for s, c, m in found[at + 1 : at + 5] if c != cause or m.re is match.re)
        following = text[match.end() : min(next(later, len(text)), start + _NEARBY)]
        if (key := (match[0], following[:400], text[max(0, start - 60) : start])) not in seen:
            seen.add(key)
            symptoms.update(dict.fromkeys(_symptoms(cause, match, following)))
    # A list of kernels names the op again, without its attrs.
    detailed = {s.op for s in symptoms if s.cause == "no-xla-kernel" or (s.cause == "no-kernel" and s.attrs)}
    return [s for s in symptoms if s.cause != "no-kernel" or s.attrs or s.op not in detailed]


def _matches(text: str) -> list[tuple[int, Cause, re.Match[str]]]:
    return [(match.start(), cause, match) for cause, form in _FORMS for match in form.finditer(text)]


def _readings(log: str) -> Iterator[str]:
    """The log as one line, without what terminals, JSON and loggers add.

    Words that start every line may be a logger's or the errors' own, so it is read both ways.
    """
    log = _COLOUR.sub("", log)
    for escape, plain in _ESCAPES.items():
        log = log.replace(escape, plain)
    lines = [line for line in _LOG_PREFIX.sub("", log).splitlines() if line.strip()]
    shared = os.path.commonprefix([re.sub(r"\d", "0", line[:120]) for line in lines])  # noqa: RUF071
    for cut in dict.fromkeys([shared.rfind(" ") + 1 if len(lines) > 1 else 0, 0]):
        yield " ".join(" ".join(line[cut:] for line in lines).translate(_QUOTES).split())


def _symptoms(cause: Cause, match: re.Match[str], following: str) -> Iterator[Symptom]:
    groups = {name: text.replace(" ", "") for name, text in match.groupdict().items()}
    op = _op_name(match) if "op" in groups else _op_nearby(following)
    match cause:
        case "unknown-attr" | "missing-attr":
            further = re.match(r"(?:,'\w+')*", following.replace(" ", ""))
            for attr in [groups["attr"], *re.findall(r"\w+", further[0] if further else "")]:
                yield Symptom(cause, op, ((attr, ""),))
        case "dtype-not-allowed":
            value = dtypes.python_name(groups["value"])
            yield Symptom(cause, op, ((groups.get("attr") or groups["parameter"], value),))
        case "attr-value":
            yield Symptom(cause, op, ((groups["attr"], groups["value"]),))
        case "no-kernel":
            device = groups.get("device", CPU)
            attrs = () if match[0].startswith("A") else _node_attrs(following)
            yield Symptom("no-xla-kernel" if device in COMPILED else cause, op, attrs, device)
        case "ref-op-eager":
            before = re.findall(r"\w+", match.string[max(0, match.start() - 80) : match.start()])
            names = {squash(name): name for name in releases.op_names() if not name.startswith("_")}
            spellings = (squash("".join(before[-count:])) for count in (2, 1))
            yield Symptom(cause, next((names[spelling] for spelling in spellings if spelling in names), None))
        case "python-callback":
            yield Symptom(cause, "EagerPyFunc" if "EagerPyFunc" in following else "PyFunc")
        case _:
            yield Symptom(cause, op)


def _op_name(match: re.Match[str]) -> str | None:
    """A name may have been wrapped in its middle, run into the next line, or been cut."""
    pieces, known = match["op"].split(), releases.op_names()
    after = match.string[match.end("op") : match.end("op") + 1]
    joined = ["".join(pieces[:count]).rstrip(".") for count in range(len(pieces), 0, -1)]
    if after == "'":
        return joined[0]
    if name := next((name for name in joined if name in known), None):
        return name
    if after or len(pieces) > 1:
        return joined[0] if after and after in ";[" else joined[-1]
    completions = [name for name in known if name.startswith(joined[0])]
    return completions[0] if len(completions) == 1 else None if completions else joined[0]


def _op_nearby(following: str) -> str | None:
    for form in _OP_NEARBY:
        if match := form.search(following):
            name = _op_name(match)
            if form is _OP_NEARBY[-1]:  # A node is only usually named after its op.
                name = re.sub(r"_\d+$", "", (name or "").rpartition("/")[2])
                return name if name in releases.op_names() else None
            if name and not name.startswith("__inference"):
                return name
    return None


def _node_attrs(following: str) -> tuple[tuple[str, Value], ...]:
    own = re.split(r"Registered|Allkernels|device='", following.replace(" ", ""))[0]
    found = {
        name: dtypes.python_name(value)
        for name, value in re.findall(r"(\w+)=(DT_[A-Z0-9_]+)(?=[,\]\)a-z.])", own)
    }
    strings = re.findall(r"(\w+)='([^']*)'", own)
    return (*((name, dtype) for name, dtype in found.items() if dtype in dtypes.ALL), *strings)
