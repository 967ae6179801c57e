"""Rules on two definitions of an op. What is `breaking` here is what TensorFlow itself rejects."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from opdoc.diff.alignment import Alignment, Seen, users
from opdoc.diff.rules.attr_rules import default_text
from opdoc.schema.ops import Arg, Attr, Op
from opdoc.schema.rules import RuleSet
from opdoc.signature import native

rule = RuleSet("definition")
_PROPERTIES = ("commutative", "aggregate", "allows_uninitialized_input", "distributed_communication")


def _type(arg: Arg) -> str:
    text = native.type_text(arg)
    return f"{text} of length {arg.length_attr}" if arg.length_attr else text


def _only_for(op: Op, attr: Attr, args: Iterable[Arg]) -> bool:
    """Whether the attr comes or goes with these arguments, whose change then is the one cause."""
    used = users(op, attr)
    return bool(used) and set(used) <= set(args)


def _for_added_arguments(pair: Alignment, attr: Attr) -> bool:
    return _only_for(pair.new, attr, pair.inputs.added + pair.outputs.added)


@rule("attr-removed", "breaking")
def attr_removed(pair: Alignment) -> Iterator[str]:
    """A graph that sets the attr fails to load or, from 2.5 on, has it ignored."""
    for attr in pair.removed:
        if not _only_for(pair.old, attr, pair.inputs.removed + pair.outputs.removed):
            yield f"the attr {attr.name} ({attr.type}) is gone"


@rule("attr-renamed", "breaking")
def attr_renamed(pair: Alignment) -> Iterator[str]:
    """An attr is gone, and an equal one with another name has come."""
    for old, new in pair.renamed:
        yield f"the attr {old.name} is now called {new.name}"


@rule("attr-retyped", "breaking")
def attr_retyped(pair: Alignment) -> Iterator[str]:
    """An attr has another type."""
    for old, new in pair.kept:
        if old.type != new.type:
            yield f"the attr {old.name} was {old.type}, and is now {new.type}"


@rule("required-attr-added", "breaking")
def required_attr_added(pair: Alignment) -> Iterator[str]:
    """A new attr has no default, and no old graph sets it."""
    for attr in pair.added:
        if attr.default is None and not _for_added_arguments(pair, attr):
            yield f"the new attr {attr.name} ({attr.type}) has no default"


@rule("attr-added", "info")
def attr_added(pair: Alignment) -> Iterator[str]:
    """A new attr has a default. It may make a type variable, or add an input that is empty by default."""
    retyped = {new.arg for side in pair.sides for _, new in side.retyped}
    for attr in pair.added:
        used = users(pair.new, attr)
        if (
            attr.default is not None
            and not _for_added_arguments(pair, attr)
            and not retyped.intersection(used)
        ):
            purpose = f", for {', '.join(arg.name for arg in used)}" * bool(used)
            yield f"the new attr {attr.name} ({attr.type}) has the default {default_text(attr)}{purpose}"


@rule("input-added", "breaking")
def input_added(pair: Alignment) -> Iterator[str]:
    """An old graph gives the op too few inputs."""
    return (f"there is a new input {arg.name} ({_type(arg)})" for arg in pair.inputs.added)


@rule("input-removed", "breaking")
def input_removed(pair: Alignment) -> Iterator[str]:
    """An old graph gives the op too many inputs."""
    return (f"the input {arg.name} ({_type(arg)}) is gone" for arg in pair.inputs.removed)


@rule("output-added", "breaking")
def output_added(pair: Alignment) -> Iterator[str]:
    """The op gives more outputs than an old graph expects."""
    return (f"there is a new output {arg.name} ({_type(arg)})" for arg in pair.outputs.added)


@rule("output-removed", "breaking")
def output_removed(pair: Alignment) -> Iterator[str]:
    """An old graph may use an output that is gone."""
    return (f"the output {arg.name} ({_type(arg)}) is gone" for arg in pair.outputs.removed)


@rule("argument-retyped", "breaking")
def argument_retyped(pair: Alignment) -> Iterator[str]:
    """An input or output has another type or length, even with the new attrs at their defaults."""
    explained = {attr.name for attr in pair.removed} | {
        attr.name for attr in pair.added if attr.default is None
    }
    explained |= {old.name for old, new in pair.kept if old.type != new.type}
    grouped = defaultdict(list)
    for side in pair.sides:
        for old, new in side.retyped:
            if not explained & {
                old.arg.type_attr,
                old.arg.length_attr,
                new.arg.type_attr,
                new.arg.length_attr,
            }:
                defaults = [
                    f"{a.name} = {default_text(a)}" for a in pair.added if new.arg in users(pair.new, a)
                ]
                after = _type(new.arg) + f" with {' and '.join(defaults)} by default" * bool(defaults)
                grouped[_type(old.arg), after].append(f"{side.noun} {old.arg.name}")
    for (before, after), names in grouped.items():
        yield f"the type of {', '.join(names)} was {before}, and is now {after}"


def _order(noun: str, names: tuple[list[str], list[str]]) -> str:
    return f"the {noun}s were ({', '.join(names[0])}), and are now ({', '.join(names[1])})"


@rule("arguments-reordered", "breaking")
def arguments_reordered(pair: Alignment) -> Iterator[str]:
    """Outputs, or inputs of different types, have changed places."""
    for side in pair.sides:
        if side.reordered and (side is pair.outputs or not side.same_types):
            yield _order(side.noun, side.reordered)


@rule("inputs-swapped", "warning")
def inputs_swapped(pair: Alignment) -> Iterator[str]:
    """Inputs of one type have changed places. An old graph loads, but may mean something else."""
    if pair.inputs.reordered and pair.inputs.same_types:
        yield _order("input", pair.inputs.reordered)


def _renamed(pairs: list[tuple[Seen, Seen]], noun: str) -> Iterator[str]:
    for old, new in pairs:
        if old.arg.name != new.arg.name:
            yield f"the {noun} {old.arg.name} is now called {new.arg.name}"


@rule("input-renamed", "warning")
def input_renamed(pair: Alignment) -> Iterator[str]:
    """Graphs still load, but code that passes the input by name fails."""
    return _renamed([] if pair.inputs.reordered else pair.inputs.pairs, "input")


@rule("output-renamed", "breaking")
def output_renamed(pair: Alignment) -> Iterator[str]:
    """Inside a function, a node's outputs are referred to by name."""
    return _renamed([] if pair.outputs.reordered else pair.outputs.pairs, "output")


def _refs(pairs: list[tuple[Seen, Seen]], noun: str, to_ref: bool) -> Iterator[str]:
    for old, new in pairs:
        if old.arg.ref != new.arg.ref == to_ref:
            yield f"the {noun} {old.arg.name} was {_type(old.arg)}, and is now {_type(new.arg)}"


@rule("input-became-ref", "breaking")
def input_became_ref(pair: Alignment) -> Iterator[str]:
    """An old graph may give a plain tensor where a variable is now needed."""
    return _refs(pair.inputs.pairs, "input", to_ref=True)


@rule("output-no-longer-ref", "breaking")
def output_no_longer_ref(pair: Alignment) -> Iterator[str]:
    """An old graph may pass the output to an op that needs a variable."""
    return _refs(pair.outputs.pairs, "output", to_ref=False)


@rule("ref-relaxed", "info")
def ref_relaxed(pair: Alignment) -> Iterator[str]:
    """An input no longer needs to be a ref, or an output has become one."""
    yield from _refs(pair.inputs.pairs, "input", to_ref=False)
    yield from _refs(pair.outputs.pairs, "output", to_ref=True)


@rule("op-deprecated", "warning")
def op_deprecated(pair: Alignment) -> Iterator[str]:
    """Old graphs still run, but those written from some GraphDef version on cannot use the op."""
    old, new = pair.old.deprecation, pair.new.deprecation
    if new and (not old or new.version < old.version):
        yield f"deprecated from GraphDef version {new.version} on" + f" ({new.explanation})" * bool(
            new.explanation
        )


@rule("deprecation-eased", "info")
def deprecation_eased(pair: Alignment) -> Iterator[str]:
    """The op is no longer deprecated, or only from a later GraphDef version."""
    old, new = pair.old.deprecation, pair.new.deprecation
    if old and (not new or new.version > old.version):
        now = f"from {new.version}" if new else "is not"
        yield f"was deprecated from GraphDef version {old.version}, and now {now}"


@rule("statefulness-changed", "warning")
def statefulness_changed(pair: Alignment) -> Iterator[str]:
    """Graphs still load, but only a stateless op may be folded, merged or pruned."""
    if pair.old.stateful != pair.new.stateful:
        yield (
            "was stateless, and is now stateful"
            if pair.new.stateful
            else "was stateful, and is now stateless"
        )


@rule("property-changed", "info")
def property_changed(pair: Alignment) -> Iterator[str]:
    """A flag that guides the optimisers, such as `commutative`, has changed."""
    for name in _PROPERTIES:
        if (before := getattr(pair.old, name)) != (after := getattr(pair.new, name)):
            yield f"{name} was {before}, and is now {after}".replace("True", "true").replace("False", "false")
