"""What changed between two catalogs, in the layers that both know."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from opdoc.diff.alignment import Alignment
from opdoc.diff.rules import attr_rules, definition_rules, kernel_rules, python_rules
from opdoc.schema.kernels import MAIN_DEVICES
from opdoc.schema.ops import Catalog, Op, Source
from opdoc.schema.rules import LAYERS, SEVERITIES, Change, Layer, Rule, RuleSet

op_rule = RuleSet("definition")


@op_rule("op-removed", "breaking")
def op_removed(old: Op | None, new: Op | None) -> Iterator[str]:
    """A graph that uses the op fails to load."""
    if old and not new:
        yield "the op is gone"


@op_rule("op-added", "info")
def op_added(old: Op | None, new: Op | None) -> Iterator[str]:
    """There is a new op."""
    if new and not old:
        yield "the op is new"


RULES: dict[str, Rule] = {
    rule.id: rule
    for rules in (
        *(op_rule, definition_rules.rule, attr_rules.rule),
        *(kernel_rules.rule, python_rules.gradient_rule, python_rules.name_rule),
    )
    for rule in rules
}


class Diff(Struct, frozen=True):
    """`layers` are those that were compared, and `notes` say what was left out. Breaks come first."""

    old: Source
    new: Source
    layers: tuple[Layer, ...]
    notes: tuple[str, ...]
    changes: tuple[Change, ...]


class Builds(NamedTuple):
    """Two builds of TensorFlow. What differs only because of how each was built is no change of API."""

    old: Source
    new: Source

    @property
    def same_flavour(self) -> bool:
        return None in (self.old.flavour, self.new.flavour) or self.old.flavour == self.new.flavour

    @property
    def same_platform(self) -> bool:
        return None in (self.old.platform, self.new.platform) or self.old.platform == self.new.platform

    @property
    def devices(self) -> tuple[str, ...]:
        return (*(device for device in MAIN_DEVICES if self.same_flavour or "GPU" not in device), "TPU")

    def explain_absence(self, op: Op, lacking: Source) -> bool:
        if op.name.startswith(("_Mkl", "__Mkl")) and not self.same_platform:
            return True
        return op.category == "tensorrt" and not self.same_flavour and lacking.flavour != "cuda"


def compare(old: Op | None, new: Op | None, builds: Builds) -> Iterator[Change]:
    """The changes of one op, which either side may lack."""
    if old is None or new is None:
        if (op := old or new) and not builds.explain_absence(op, builds.new if old else builds.old):
            yield from op_rule.apply(op.name, old, new)
        return
    if old == new:
        return
    name, pair = new.name, Alignment(old, new)
    yield from definition_rules.rule.apply(name, pair)
    for before, after in pair.kept:
        if before != after and before.type == after.type:
            yield from attr_rules.rule.apply(name, before, after)
    if old.kernels is not None and new.kernels is not None:
        yield from kernel_rules.rule.apply(name, kernel_rules.shift(old, new, builds.devices))
    if old.gradient and new.gradient:
        yield from python_rules.gradient_rule.apply(name, old.gradient, new.gradient)
    if old.python and new.python:
        yield from python_rules.name_rule.apply(name, old, new)


def diff(old: Catalog, new: Catalog, *, all_ops: bool = False) -> Diff:
    """Public ops only, unless `all_ops`."""
    builds = Builds(old.source, new.source)
    changes: list[Change] = []
    for name in old.by_name.keys() | new.by_name.keys():
        before, after = old.by_name.get(name), new.by_name.get(name)
        if all_ops or any(op.visibility == "public" for op in (before, after) if op):
            changes += compare(before, after, builds)
    changes.sort(key=lambda c: (SEVERITIES.index(c.severity), LAYERS.index(c.layer), c.op, c.rule, c.message))
    layers = tuple(layer for layer in LAYERS if _knows(old, layer) and _knows(new, layer))
    return Diff(old.source, new.source, layers, tuple(_notes(old, new, layers, builds)), tuple(changes))


def _knows(catalog: Catalog, layer: Layer) -> bool:
    field = {"definition": "name", "kernel": "kernels"}.get(layer, layer)
    return any(getattr(op, field) is not None for op in catalog.ops)


def _notes(old: Catalog, new: Catalog, layers: tuple[Layer, ...], builds: Builds) -> Iterator[str]:
    nouns = {"kernel": "kernels", "gradient": "gradients", "python": "Python names"}
    if unknown := [layer for layer in LAYERS if layer not in layers]:
        names = dict.fromkeys(
            c.source.name for c in (old, new) if not all(_knows(c, layer) for layer in unknown)
        )
        left_out = ", ".join(nouns[layer] for layer in unknown)
        yield f"Left out, as unknown for {' and '.join(names)}: {left_out}."
    if not builds.same_flavour:
        yield (
            f"GPU kernels and TensorRT ops are left out: {old.source.name} is a {old.source.flavour} build, "
            f"and {new.source.name} a {new.source.flavour} build."
        )
    if not builds.same_platform:
        yield f"oneDNN's ops are left out: the builds are for {builds.old.platform}, {builds.new.platform}."
