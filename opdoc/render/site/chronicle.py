"""The bundled releases as a site tells of them."""

from msgspec import Struct

from opdoc.base import cache
from opdoc.catalog import releases
from opdoc.catalog.since import Since, since
from opdoc.diff import history
from opdoc.render.wording.changes import words
from opdoc.schema.ops import Source
from opdoc.schema.rules import Severity


class Event(Struct, array_like=True):
    op: str
    rule: str
    severity: Severity
    words: str


class Chronicle(Struct):
    """What each release changed in the public ops, and since when each part of an op exists."""

    changes: dict[str, list[Event]] = {}
    removed: dict[str, list[str]] = {}
    since: dict[str, Since] = {}


def chronicle(source: Source) -> Chronicle:
    return cache.cached("chronicles", cache.digest(source.release), Chronicle, lambda: _compile(source))


def _compile(source: Source) -> Chronicle:
    found = Chronicle({release: [] for release in list(releases.sources())[1:]})
    for name in releases.op_names():
        ops = releases.by_release(name)
        if known := since(name, source):
            found.since[name] = known
        if next(reversed(ops.values())).visibility == "public":
            for release, change in history.changes_of(name):
                found.changes[release].append(Event(name, change.rule, change.severity, words(change)))
            if releases.newest() not in ops:
                found.removed[name] = list(ops)
    return found
