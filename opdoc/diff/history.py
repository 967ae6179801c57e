"""An op's life across the bundled releases, or across the revisions of an op history file."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from opdoc.catalog import releases
from opdoc.catalog.ability import can_run
from opdoc.diff import behaviour
from opdoc.diff.compare import Builds, compare
from opdoc.schema import dtypes, kernels
from opdoc.schema.changes import Difference
from opdoc.schema.devices import CPU
from opdoc.schema.ops import Catalog, Op


class Working(NamedTuple):
    """The releases in which the op runs on a CPU with a dtype. Without a dtype: with all others."""

    attr: str | None
    dtype: str | None
    releases: tuple[str, ...]


class Life(NamedTuple):
    """`changes` has each difference with the release that brought it."""

    op: str
    releases: tuple[str, ...]
    changes: list[tuple[str, Difference]]
    works: list[Working]


def changes_of(name: str) -> Iterator[tuple[str, Difference]]:
    ops, sources = releases.by_release(name), releases.sources()
    measured = list(behaviour.over_the_releases(name))
    for before, after in pairwise(sources):
        for found in compare(ops.get(before), ops.get(after), Builds(sources[before], sources[after])):
            yield after, found
        yield from (each for each in measured if each[0] == after)


def of_op(name: str) -> Life:
    ops = releases.by_release(name)
    return Life(name, tuple(ops), list(changes_of(name)), list(_works(ops)))


def _works(ops: Mapping[str, Op]) -> Iterator[Working]:
    abilities = {release: can_run(op, CPU, release=release) for release, op in ops.items()}
    listed: dict[str, set[str]] = defaultdict(set)
    takes_any: dict[str, list[str]] = defaultdict(list)
    for release, op in ops.items():
        for attr in kernels.type_attrs(op):
            served = abilities[release].dtypes[attr.name]
            if attr.allowed is None and served.union(releases.lacking_dtypes(release)) == set(dtypes.ALL):
                takes_any[attr.name].append(release)
            listed[attr.name].update(() if release in takes_any[attr.name] else attr.allowed or served)
    if not listed:
        yield Working(None, None, tuple(release for release in ops if abilities[release]))
    for name, names in listed.items():
        for dtype in dtypes.ordered(names):
            yield Working(name, dtype, tuple(r for r in ops if dtype in abilities[r].dtypes.get(name, ())))
        if takes_any[name]:
            yield Working(name, None, tuple(takes_any[name]))


def of_revisions(catalog: Catalog) -> list[Life]:
    """Each op of a history file, with its definitions numbered from 1."""
    revisions = defaultdict(list)
    for op in catalog.ops:
        revisions[op.name].append(op)
    builds = Builds(catalog.source, catalog.source)
    histories = []
    for name, ops in revisions.items():
        labels = tuple(f"revision {number}" for number in range(1, len(ops) + 1))
        steps = zip(labels[1:], pairwise(ops), strict=True)
        changes = [(label, found) for label, (old, new) in steps for found in compare(old, new, builds)]
        histories.append(Life(name, labels, changes, []))
    return histories
