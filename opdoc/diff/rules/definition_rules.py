"""Rules on two definitions of an op. What is `breaking` here is what TensorFlow itself rejects."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from opdoc.diff.alignment import Alignment, Seen, users
from opdoc.schema.changes import Fact
from opdoc.schema.ops import Arg, Attr, Op
from opdoc.schema.rules import RuleSet

rule = RuleSet[Fact]("definition")
_PROPERTIES = ("commutative", "aggregate", "allows_uninitialized_input", "distributed_communication")


class Retyping(NamedTuple):
    """The side and name of each argument, and the new attrs whose defaults they take."""

    arguments: list[tuple[str, str]]
    defaults: tuple[Attr, ...]


def _only_for(op: Op, attr: Attr, args: Iterable[Arg]) -> bool:
    """Whether the attr comes or goes with these arguments, whose change then is the one cause."""
    used = users(op, attr)
    return bool(used) and set(used) <= set(args)


def _for_added_arguments(pair: Alignment, attr: Attr) -> bool:
    return _only_for(pair.new, attr, pair.inputs.added + pair.outputs.added)


@rule("attr-removed", "breaking")
def attr_removed(pair: Alignment) -> Iterator[Fact]:
    """A graph that sets the attr fails to load or, from 2.5 on, has it ignored."""
    for attr in pair.removed:
        if not _only_for(pair.old, attr, pair.inputs.removed + pair.outputs.removed):
            yield Fact(old=attr, attr=attr.name)


@rule("attr-renamed", "breaking")
def attr_renamed(pair: Alignment) -> Iterator[Fact]:
    """An attr is gone, and an equal one with another name has come."""
    for old, new in pair.renamed:
        yield Fact(old, new, old.name)


@rule("attr-retyped", "breaking")
def attr_retyped(pair: Alignment) -> Iterator[Fact]:
    """An attr has another type."""
    for old, new in pair.kept:
        if old.type != new.type:
            yield Fact(old, new, old.name)


@rule("required-attr-added", "breaking")
def required_attr_added(pair: Alignment) -> Iterator[Fact]:
    """A new attr has no default, and no old graph sets it."""
    for attr in pair.added:
        if attr.default is None and not _for_added_arguments(pair, attr):
            yield Fact(new=attr, attr=attr.name)


@rule("attr-added", "info")
def attr_added(pair: Alignment) -> Iterator[Fact]:
    """A new attr has a default. It may make a type variable, or add an input that is empty by default."""
    retyped = {new.arg for side in pair.sides for _, new in side.retyped}
    for attr in pair.added:
        used = users(pair.new, attr)
        if (
            attr.default is not None
            and not _for_added_arguments(pair, attr)
            and not retyped.intersection(used)
        ):
            yield Fact(new=attr, attr=attr.name, value=used)


@rule("input-added", "breaking")
def input_added(pair: Alignment) -> Iterator[Fact]:
    """An old graph gives the op too few inputs."""
    return (Fact(new=arg) for arg in pair.inputs.added)


@rule("input-removed", "breaking")
def input_removed(pair: Alignment) -> Iterator[Fact]:
    """An old graph gives the op too many inputs."""
    return (Fact(old=arg) for arg in pair.inputs.removed)


@rule("output-added", "breaking")
def output_added(pair: Alignment) -> Iterator[Fact]:
    """The op gives more outputs than an old graph expects."""
    return (Fact(new=arg) for arg in pair.outputs.added)


@rule("output-removed", "breaking")
def output_removed(pair: Alignment) -> Iterator[Fact]:
    """An old graph may use an output that is gone."""
    return (Fact(old=arg) for arg in pair.outputs.removed)


@rule("argument-retyped", "breaking")
def argument_retyped(pair: Alignment) -> Iterator[Fact]:
    """An input or output has another type or length, even with the new attrs at their defaults."""
    explained = {attr.name for attr in pair.removed} | {
        attr.name for attr in pair.added if attr.default is None
    }
    explained |= {old.name for old, new in pair.kept if old.type != new.type}
    grouped: dict[tuple[Arg, Arg, tuple[Attr, ...]], list[tuple[str, str]]] = defaultdict(list)
    for side in pair.sides:
        for old, new in side.retyped:
            if explained.isdisjoint(
                name for seen in (old, new) for name in (seen.arg.type_attr, seen.arg.length_attr)
            ):
                defaults = tuple(attr for attr in pair.added if new.arg in users(pair.new, attr))
                grouped[_unnamed(old.arg), _unnamed(new.arg), defaults].append((side.noun, old.arg.name))
    for (before, after, defaults), arguments in grouped.items():
        yield Fact(before, after, after.type_attr, value=Retyping(arguments, defaults))


def _unnamed(arg: Arg) -> Arg:
    return replace(arg, name="", description="", extra=b"")


@rule("arguments-reordered", "breaking")
def arguments_reordered(pair: Alignment) -> Iterator[Fact]:
    """Outputs, or inputs of different types, have changed places."""
    for side in pair.sides:
        if side.reordered and (side is pair.outputs or not side.same_types):
            yield Fact(*side.reordered)._replace(value=side.noun)


@rule("inputs-swapped", "warning")
def inputs_swapped(pair: Alignment) -> Iterator[Fact]:
    """Inputs of one type have changed places. An old graph loads, but may mean something else."""
    if pair.inputs.reordered and pair.inputs.same_types:
        yield Fact(*pair.inputs.reordered)._replace(value=pair.inputs.noun)


def _renamed(pairs: list[tuple[Seen, Seen]], noun: str) -> Iterator[Fact]:
    for old, new in pairs:
        if old.arg.name != new.arg.name:
            yield Fact(old.arg, new.arg, value=noun)


@rule("input-renamed", "warning")
def input_renamed(pair: Alignment) -> Iterator[Fact]:
    """Graphs still load, but code that passes the input by name fails."""
    return _renamed([] if pair.inputs.reordered else pair.inputs.pairs, "input")


@rule("output-renamed", "breaking")
def output_renamed(pair: Alignment) -> Iterator[Fact]:
    """Inside a function, a node's outputs are referred to by name."""
    return _renamed([] if pair.outputs.reordered else pair.outputs.pairs, "output")


def _refs(pairs: list[tuple[Seen, Seen]], noun: str, to_ref: bool) -> Iterator[Fact]:
    for old, new in pairs:
        if old.arg.ref != new.arg.ref == to_ref:
            yield Fact(old.arg, new.arg, value=noun)


@rule("input-became-ref", "breaking")
def input_became_ref(pair: Alignment) -> Iterator[Fact]:
    """An old graph may give a plain tensor where a variable is now needed."""
    return _refs(pair.inputs.pairs, "input", to_ref=True)


@rule("output-no-longer-ref", "breaking")
def output_no_longer_ref(pair: Alignment) -> Iterator[Fact]:
    """An old graph may pass the output to an op that needs a variable."""
    return _refs(pair.outputs.pairs, "output", to_ref=False)


@rule("ref-relaxed", "info")
def ref_relaxed(pair: Alignment) -> Iterator[Fact]:
    """An input no longer needs to be a ref, or an output has become one."""
    yield from _refs(pair.inputs.pairs, "input", to_ref=False)
    yield from _refs(pair.outputs.pairs, "output", to_ref=True)


@rule("op-deprecated", "warning")
def op_deprecated(pair: Alignment) -> Iterator[Fact]:
    """Old graphs still run, but those written from some GraphDef version on cannot use the op."""
    old, new = pair.old.deprecation, pair.new.deprecation
    if new and (not old or new.version < old.version):
        yield Fact(old, new)


@rule("deprecation-eased", "info")
def deprecation_eased(pair: Alignment) -> Iterator[Fact]:
    """The op is no longer deprecated, or only from a later GraphDef version."""
    old, new = pair.old.deprecation, pair.new.deprecation
    if old and (not new or new.version > old.version):
        yield Fact(old, new)


@rule("statefulness-changed", "warning")
def statefulness_changed(pair: Alignment) -> Iterator[Fact]:
    """Graphs still load, but only a stateless op may be folded, merged or pruned."""
    if pair.old.stateful != pair.new.stateful:
        yield Fact(pair.old.stateful, pair.new.stateful)


@rule("property-changed", "info")
def property_changed(pair: Alignment) -> Iterator[Fact]:
    """A flag that guides the optimisers, such as `commutative`, has changed."""
    for name in _PROPERTIES:
        if (before := getattr(pair.old, name)) != (after := getattr(pair.new, name)):
            yield Fact(before, after, value=name)
