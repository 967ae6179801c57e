"""An op's life across the bundled releases, or across the revisions of an op history file."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise

from msgspec import Struct

from opdoc.base import cache
from opdoc.catalog import releases
from opdoc.catalog.since import Since, since
from opdoc.diff.compare import Builds, compare
from opdoc.schema import dtypes, kernels
from opdoc.schema.ops import Catalog, Op, Source
from opdoc.schema.rules import Change, Layer, Severity


class Event(Struct, frozen=True):
    release: str
    rule: str
    severity: Severity
    layer: Layer
    message: str


class History(Struct, frozen=True):
    """`works` has, for each `attr = dtype`, the releases that allow it and have a CPU kernel for it."""

    op: str
    releases: tuple[str, ...]
    changes: tuple[Event, ...]
    works: dict[str, tuple[str, ...]] = {}


def _changes(name: str) -> Iterable[tuple[str, Change]]:
    ops, sources = releases.by_release(name), releases.sources()
    for before, after in pairwise(sources):
        for change in compare(ops.get(before), ops.get(after), Builds(sources[before], sources[after])):
            yield after, change


def _event(release: str, change: Change) -> Event:
    return Event(release, change.rule, change.severity, change.layer, change.message)


def of_op(name: str) -> History:
    ops = releases.by_release(name)
    return History(name, tuple(ops), tuple(_event(*found) for found in _changes(name)), _works(ops))


def _works(ops: Mapping[str, Op]) -> dict[str, tuple[str, ...]]:
    works: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for release, op in ops.items():
        found = kernels.boxes(op, "CPU")
        for axis, attr in enumerate(kernels.type_attrs(op)):
            served = frozenset().union(*(box[axis] for box in found))
            if attr.allowed is not None or served != kernels.allowed(attr):
                for dtype in {*(attr.allowed or ()), *served}:
                    works[attr.name][dtype] += [release] * (dtype in served)
            else:
                works[attr.name]["any"].append(release)
    if not works:
        return {"": tuple(release for release, op in ops.items() if kernels.usable(op, "CPU"))}
    return {
        f"{attr} = {dtype}": tuple(r for r in ops if r in found[dtype] or r in found.get("any", ()))
        for attr, found in works.items()
        for dtype in dtypes.ordered(found)
    }


def of_revisions(catalog: Catalog) -> list[History]:
    """Each op of a history file, with its definitions numbered from 1."""
    revisions = defaultdict(list)
    for op in catalog.ops:
        revisions[op.name].append(op)
    builds = Builds(catalog.source, catalog.source)
    return [
        History(
            name,
            tuple(f"revision {number}" for number in range(1, len(ops) + 1)),
            tuple(
                _event(f"revision {number}", change)
                for number, (old, new) in enumerate(pairwise(ops), 2)
                for change in compare(old, new, builds)
            ),
        )
        for name, ops in revisions.items()
    ]


class Chronicle(Struct):
    """For a site: what each release changed in the public ops, and since when each part of an op exists."""

    changes: dict[str, list[Change]]
    removed: dict[str, list[str]]
    since: dict[str, Since]


def chronicle(source: Source) -> Chronicle:
    def make() -> Chronicle:
        found = Chronicle({release: [] for release in list(releases.sources())[1:]}, {}, {})
        for name in releases.op_names():
            ops = releases.by_release(name)
            if known := since(name, source):
                found.since[name] = known
            if next(reversed(ops.values())).visibility == "public":
                for release, change in _changes(name):
                    found.changes[release].append(change)
                if next(reversed(releases.sources())) not in ops:
                    found.removed[name] = list(ops)
        return found

    return cache.cached("chronicles", cache.digest(source.release), Chronicle, make)
