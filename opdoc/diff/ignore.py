"""The ignore file: one accepted change a line, as `OP RULE reason`."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import asdict

from opdoc.base.errors import OpdocError
from opdoc.base.files import MEGABYTE, decode_text, is_binary, read_file
from opdoc.diff.compare import RULES
from opdoc.schema.changes import Change

_MAX_BYTES = 16 * MEGABYTE
_LINE = re.compile(r"([^\s,;]+)[\s,;]+([^\s,;:#]+)[\s,;:#]*(.*)")


class IgnoreLine(Struct, frozen=True):
    """`op` and `rule` may hold `*`."""

    op: str
    rule: str
    reason: str
    line: int


class Accepted(Change, frozen=True, kw_only=True):
    reason: str


class Sorted(NamedTuple):
    changes: list[Change]
    ignored: list[Accepted]
    unused: list[IgnoreLine]


def read_entries(path: Path) -> list[IgnoreLine]:
    text = decode_text(read_file(path, _MAX_BYTES, may_be_empty=True))
    if is_binary(text):
        raise OpdocError(f"{path} is not an ignore file: it is not text.")
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1)]
    lines = [(number, line) for number, line in lines if line and not line.startswith("#")]
    # A title has nothing like a rule's id in it.
    while (
        len(lines) > 1
        and lines[0][0] <= 3
        and not re.search(r"[a-z][-_][a-z]|\*|^\S+\s+(op|attr|kernel)", lines[0][1])
    ):
        del lines[0]
    return [_entry(path, number, line) for number, line in lines]


def _entry(path: Path, number: int, line: str) -> IgnoreLine:
    match = _LINE.fullmatch(line)
    if not match or not match[3]:
        raise OpdocError(
            f"{path}, line {number}: write an op, a rule and a reason, as in `Tan attr-narrowed not used`."
        )
    op, rule, reason = match.groups()
    if not any(fnmatchcase(known, rule) for known in RULES):
        raise OpdocError(f"{path}, line {number}: there is no rule {rule[:60]!r}. `opdoc rules` lists them.")
    return IgnoreLine(op, rule, reason, number)


def apply(entries: Sequence[IgnoreLine], changes: Sequence[Change]) -> Sorted:
    result, used = Sorted([], [], []), set()
    for change in changes:
        matching = [e for e in entries if fnmatchcase(change.op, e.op) and fnmatchcase(change.rule, e.rule)]
        used.update(matching)
        if matching:
            result.ignored.append(Accepted(**asdict(change), reason=matching[0].reason))
        else:
            result.changes.append(change)
    result.unused.extend(entry for entry in entries if entry not in used)
    return result
