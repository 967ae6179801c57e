"""Rules on an attr that both definitions have, with one type."""

from collections.abc import Iterable, Iterator

from opdoc.schema import dtypes
from opdoc.schema.changes import Fact
from opdoc.schema.ops import Attr
from opdoc.schema.rules import RuleSet

rule = RuleSet[Fact]("definition")


def _about(old: Attr, new: Attr, values: Iterable[str]) -> Fact:
    named = dtypes.ordered(values)
    return Fact(old, new, old.name, named if old.item_type == "type" else (), value=named)


def _lost(old: Attr, new: Attr) -> set[str]:
    return set(old.allowed or ()) - set(new.allowed) if new.allowed is not None else set()


@rule("attr-narrowed", "breaking")
def narrowed(old: Attr, new: Attr) -> Iterator[Fact]:
    """An attr no longer accepts some dtype or string, so a graph that uses it fails to load."""
    if old.allowed is None and new.allowed is not None:
        yield _about(old, new, set(dtypes.ALL if old.item_type == "type" else ()) - set(new.allowed))
    elif lost := _lost(old, new):
        yield _about(old, new, lost)


@rule("attr-widened", "info")
def widened(old: Attr, new: Attr) -> Iterator[Fact]:
    """An attr accepts more dtypes or strings."""
    if old.allowed is not None and new.allowed is None:
        yield _about(old, new, set(dtypes.ALL if old.item_type == "type" else ()) - set(old.allowed))
    elif (gained := _lost(new, old)) and not _lost(old, new):
        yield _about(old, new, gained)


def _is_higher(first: Attr, second: Attr) -> bool:
    return first.minimum is not None and (second.minimum is None or first.minimum > second.minimum)


@rule("minimum-raised", "breaking")
def minimum_raised(old: Attr, new: Attr) -> Iterator[Fact]:
    """An attr has a higher minimum, or one where it had none."""
    if _is_higher(new, old):
        yield Fact(old, new, old.name)


@rule("minimum-lowered", "info")
def minimum_lowered(old: Attr, new: Attr) -> Iterator[Fact]:
    """An attr has a lower minimum, or none any more."""
    if _is_higher(old, new):
        yield Fact(old, new, old.name)


@rule("default-changed", "breaking")
def default_changed(old: Attr, new: Attr) -> Iterator[Fact]:
    """A graph that leaves the attr out now computes something else."""
    if None not in (old.default, new.default) and (repr(old.default), old.extra) != (
        repr(new.default),
        new.extra,
    ):
        yield Fact(old, new, old.name)


@rule("default-removed", "breaking")
def default_removed(old: Attr, new: Attr) -> Iterator[Fact]:
    """A graph that leaves the attr out fails to load."""
    if old.default is not None and new.default is None:
        yield Fact(old, new, old.name)


@rule("default-added", "info")
def default_added(old: Attr, new: Attr) -> Iterator[Fact]:
    """An attr that had no default has one."""
    if old.default is None and new.default is not None:
        yield Fact(old, new, old.name)
