"""Rules on the combinations of dtypes that have a kernel."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from opdoc.schema import dtypes, kernels
from opdoc.schema.kernels import Box
from opdoc.schema.ops import Attr, Op
from opdoc.schema.rules import RuleSet

rule = RuleSet("kernel")


class Shift(NamedTuple):
    """What was lost and gained, each with the devices on which it was."""

    lost: dict[str, list[str]]
    gained: dict[str, list[str]]


def shift(old: Op, new: Op, devices: Collection[str]) -> Shift:
    found = Shift(defaultdict(list), defaultdict(list))
    if old.kernels == new.kernels and [a.allowed for a in old.attrs] == [a.allowed for a in new.attrs]:
        return found
    constrained = {name for op in (old, new) for kernel in op.kernels or () for name in kernel.constraints}
    axes = [a for a in new.attrs if a.name in constrained and (a.item_type == "type" or a.allowed)]
    for device in devices:
        if not (kernels.usable(old, device) or kernels.usable(new, device)):
            continue
        before, after = _boxes(old, device, axes), _boxes(new, device, axes)
        if before == after:
            continue
        for texts, these, those, op in ((found.lost, before, after, old), (found.gained, after, before, new)):
            if difference := _existing(kernels.subtract(these, those), op, axes):
                texts[kernels.describe(axes, difference) if those else ""].append(device)
    return found


def _boxes(op: Op, device: str, axes: list[Attr]) -> list[Box]:
    """Within what both definitions allow. Where the old one lacks an attr, its graphs get the default."""
    limits = {}
    for axis in axes:
        own = op.attr(axis.name)
        limit = kernels.allowed(axis)
        if own:
            limits[axis.name] = limit & kernels.allowed(own)
        else:
            limits[axis.name] = frozenset([axis.default]) if isinstance(axis.default, str) else limit
    return kernels.boxes_within(op, device, limits)


def _existing(boxes: list[Box], op: Op, axes: list[Attr]) -> list[Box]:
    """A kernel for "any dtype" does not show that its release had the newest dtypes."""
    named = {
        dtype for kernel in op.kernels or () for values in kernel.constraints.values() for dtype in values
    }
    unproven = set(dtypes.NARROW) - named
    trimmed = (
        tuple(
            values if values == kernels.allowed(axis) else values - unproven
            for axis, values in zip(axes, box, strict=True)
        )
        for box in boxes
    )
    return [box for box in trimmed if all(box)]


@rule("kernel-removed", "breaking")
def kernel_removed(found: Shift) -> Iterator[str]:
    """A combination that the definition still allows has lost its kernel on a device."""
    return _sentences(found.lost, "lost its {} kernel", "lost all its {} kernels")


@rule("kernel-added", "info")
def kernel_added(found: Shift) -> Iterator[str]:
    """An allowed combination has gained a kernel on a device."""
    return _sentences(found.gained, "gained the {} kernel", "gained its first {} kernel")


def _sentences(found: dict[str, list[str]], some: str, every: str) -> Iterator[str]:
    for combination, devices in found.items():
        words = (some if combination else every).format(" and ".join(devices))
        yield f"{words} for {combination}" if combination else words
