"""Rules on an attr that both definitions have, with one type."""

from collections.abc import Iterable, Iterator

from opdoc.schema import dtypes
from opdoc.schema.ops import Attr
from opdoc.schema.rules import RuleSet
from opdoc.signature.native import value_text

rule = RuleSet("definition")


def _values(attr: Attr, values: Iterable[str]) -> str:
    if attr.item_type == "type":
        return ", ".join(dtypes.ordered(values))
    return ", ".join(value_text(value, "string") for value in sorted(values))


def _lost(old: Attr, new: Attr) -> set[str]:
    return set(old.allowed or ()) - set(new.allowed) if new.allowed is not None else set()


def default_text(attr: Attr) -> str:
    return "none" if attr.default is None else value_text(attr.default, attr.type)


@rule("attr-narrowed", "breaking")
def narrowed(old: Attr, new: Attr) -> Iterator[str]:
    """An attr no longer accepts some dtype or string, so a graph that uses it fails to load."""
    if old.allowed is None and new.allowed is not None:
        yield f"{old.name} accepted any value, and now only {_values(new, new.allowed)}"
    elif lost := _lost(old, new):
        gained = _lost(new, old)
        yield (
            f"{old.name} no longer accepts {_values(old, lost)}"
            + f", but now {_values(new, gained)}" * bool(gained)
        )


@rule("attr-widened", "info")
def widened(old: Attr, new: Attr) -> Iterator[str]:
    """An attr accepts more dtypes or strings."""
    if old.allowed is not None and new.allowed is None:
        yield f"{old.name} accepted only {_values(old, old.allowed)}, and now any value"
    elif (gained := _lost(new, old)) and not _lost(old, new):
        yield f"{old.name} now also accepts {_values(new, gained)}"


def _minimums(old: Attr, new: Attr) -> str:
    before, after = ("none" if attr.minimum is None else attr.minimum for attr in (old, new))
    return f"the minimum {'length ' * old.is_list}of {old.name} was {before}, and is now {after}"


def _is_higher(first: Attr, second: Attr) -> bool:
    return first.minimum is not None and (second.minimum is None or first.minimum > second.minimum)


@rule("minimum-raised", "breaking")
def minimum_raised(old: Attr, new: Attr) -> Iterator[str]:
    """An attr has a higher minimum, or one where it had none."""
    if _is_higher(new, old):
        yield _minimums(old, new)


@rule("minimum-lowered", "info")
def minimum_lowered(old: Attr, new: Attr) -> Iterator[str]:
    """An attr has a lower minimum, or none any more."""
    if _is_higher(old, new):
        yield _minimums(old, new)


@rule("default-changed", "breaking")
def default_changed(old: Attr, new: Attr) -> Iterator[str]:
    """A graph that leaves the attr out now computes something else."""
    if None not in (old.default, new.default) and (repr(old.default), old.extra) != (
        repr(new.default),
        new.extra,
    ):
        yield f"the default of {old.name} was {default_text(old)}, and is now {default_text(new)}"


@rule("default-removed", "breaking")
def default_removed(old: Attr, new: Attr) -> Iterator[str]:
    """A graph that leaves the attr out fails to load."""
    if old.default is not None and new.default is None:
        yield f"{old.name} had the default {default_text(old)}, and now has none"


@rule("default-added", "info")
def default_added(old: Attr, new: Attr) -> Iterator[str]:
    """An attr that had no default has one."""
    if old.default is None and new.default is not None:
        yield f"{old.name} had no default, and now has {default_text(new)}"
