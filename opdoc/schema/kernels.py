"""What a definition allows, set against what has a kernel.

A kernel's constraints hold jointly, so support is a set of combinations of dtypes, one for each
type attr. It is held as a union of boxes: each box has a set of dtypes for every attr.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from opdoc.schema import dtypes
from opdoc.schema.ops import Attr, Kernel, Op, Value

Box = tuple[frozenset[str], ...]
# In a graph, passes replace these before any kernel is looked for.
REWRITTEN = (
    "AccumulateNV2",
    "ParallelConcat",
    "SymbolicGradient",
    "NcclAllReduce",
    "NcclBroadcast",
    "NcclReduce",
)
EVERY_DTYPE = "every allowed dtype"
MAIN_DEVICES = ("CPU", "GPU", "XLA_CPU_JIT", "XLA_GPU_JIT")
# `DEFAULT` kernels serve any device that runs ops one by one. XLA's compiler needs its own.
_COMPILED = ("XLA_CPU_JIT", "XLA_GPU_JIT")


def usable(op: Op, device: str) -> list[Kernel]:
    """The kernels that can serve a node on the device unless it asks for a label."""
    devices = (device,) if device in _COMPILED else (device, "DEFAULT")
    return [kernel for kernel in op.kernels or () if kernel.device in devices and not kernel.label]


def devices(op: Op) -> list[str]:
    """The devices on which the op has any kernel."""
    others = sorted({kernel.device for kernel in op.kernels or ()} - {*MAIN_DEVICES, "DEFAULT"})
    return [device for device in (*MAIN_DEVICES, *others) if usable(op, device)]


def serves(kernel: Kernel, attrs: Mapping[str, Value]) -> bool:
    """Whether a node with these attrs meets the constraints. An attr that is not given may be anything."""
    for name, accepted in kernel.constraints.items():
        value = attrs.get(name, ())
        if any(item not in accepted for item in (value if isinstance(value, tuple) else (value,))):
            return False
    return True


def has_kernel(op: Op, device: str, attrs: Mapping[str, Value]) -> bool:
    return any(serves(kernel, attrs) for kernel in usable(op, device))


def demand(op: Op, device: str, attrs: Mapping[str, Value]) -> str:
    """Those of a node's attrs that the device's kernels constrain, as `T = int8, data_format = NCHW`."""
    constrained = {name for kernel in usable(op, device) for name in kernel.constraints}
    values = {name: value if isinstance(value, tuple) else (value,) for name, value in attrs.items()}
    shown = [attr.name for attr in op.attrs if attr.name in constrained and attr.name in attrs]
    return ", ".join(f"{name} = {'/'.join(map(str, values[name]))}" for name in shown)


def other_limits(op: Op, device: str) -> dict[str, list[str]]:
    """The attrs, other than dtypes, that all the device's kernels constrain, with the values they take."""
    found = usable(op, device)
    return {
        attr.name: sorted({str(value) for kernel in found for value in kernel.constraints[attr.name]})
        for attr in op.attrs
        if attr.item_type != "type" and found and all(attr.name in kernel.constraints for kernel in found)
    }


def offer(op: Op, device: str) -> str:
    """What has a kernel on the device."""
    attrs = type_attrs(op)
    served = describe(attrs, boxes(op, device))
    if served == EVERY_DTYPE:
        served = listing({attr.name: dtypes.ordered(attr.allowed) for attr in attrs if attr.allowed})
    return " with ".join(filter(None, [served, listing(other_limits(op, device))]))


def type_attrs(op: Op) -> tuple[Attr, ...]:
    """The type attrs on which support can depend: type variables, and whatever a kernel constrains."""
    relevant = {arg.type_attr for arg in op.args}.union(*(kernel.constraints for kernel in op.kernels or ()))
    return tuple(attr for attr in op.attrs if attr.item_type == "type" and attr.name in relevant)


def allowed(attr: Attr) -> frozenset[str]:
    return frozenset(dtypes.ALL if attr.allowed is None else attr.allowed)


def boxes(op: Op, device: str) -> list[Box]:
    """The allowed combinations of `type_attrs(op)` that have a kernel on the device."""
    return boxes_within(op, device, {attr.name: allowed(attr) for attr in type_attrs(op)})


def boxes_within(op: Op, device: str, limits: Mapping[str, frozenset[str]]) -> list[Box]:
    found = (
        tuple(limit.intersection(kernel.constraints.get(name, limit)) for name, limit in limits.items())
        for kernel in usable(op, device)
    )
    return merged(box for box in found if all(box))


def merged(found: Iterable[Box]) -> list[Box]:
    """The same combinations in fewer boxes: those that differ in one attr are joined."""
    result = list(dict.fromkeys(found))
    if len(result) < 2:
        return result
    if len(result[0]) == 1:
        return [(frozenset().union(*(values for (values,) in result)),)]
    for axis in range(len(result[0])):
        groups: dict[Box, frozenset[str]] = {}
        for box in result:
            rest = box[:axis] + box[axis + 1 :]
            groups[rest] = groups.get(rest, box[axis]) | box[axis]
        result = [(*rest[:axis], values, *rest[axis:]) for rest, values in groups.items()]
    result = [box for box in result if not any(box is not other and _within(box, other) for other in result)]
    return sorted(result, key=lambda box: [[_rank(d) for d in dtypes.ordered(values)] for values in box])


def _rank(dtype: str) -> int:
    return dtypes.ALL.index(dtype) if dtype in dtypes.ALL else len(dtypes.ALL)


def _within(box: Box, other: Box) -> bool:
    return all(mine <= theirs for mine, theirs in zip(box, other, strict=True))


def subtract(these: Iterable[Box], those: Iterable[Box]) -> list[Box]:
    """The combinations in `these` that are not in `those`."""
    return merged(_remainder(these, those))


def _remainder(these: Iterable[Box], those: Iterable[Box]) -> list[Box]:
    remaining = list(these)
    for other in those:
        remaining = list(chain.from_iterable(_minus(box, other) for box in remaining))
    return remaining


def _minus(box: Box, other: Box) -> Iterable[Box]:
    common = tuple(mine & theirs for mine, theirs in zip(box, other, strict=True))
    if not all(common):
        yield box
        return
    for axis, (mine, theirs) in enumerate(zip(box, other, strict=True)):
        if mine - theirs:
            yield (*common[:axis], mine - theirs, *box[axis + 1 :])


def size(found: Sequence[Box]) -> int:
    """The number of distinct combinations."""
    return sum(
        math.prod(map(len, part)) for at, box in enumerate(found) for part in _remainder([box], found[:at])
    )


def describe(attrs: Iterable[Attr], found: Iterable[Box]) -> str:
    """`T = int8, int16 with Tidx = int32; T = bool`. An attr that may be anything allowed is left out."""
    attrs = tuple(attrs)
    texts = []
    for box in found:
        parts = [
            f"{attr.name} = {', '.join(dtypes.ordered(values))}"
            for attr, values in zip(attrs, box, strict=True)
            if values != allowed(attr)
        ]
        texts.append(" with ".join(parts) or (EVERY_DTYPE if attrs else ""))
    return "; ".join(texts)


def served_dtypes(op: Op, device: str) -> frozenset[str]:
    """The dtypes of the op's arguments for which it has a kernel on the device."""
    found = boxes(op, device)
    fixed = {arg.dtype for arg in op.args if arg.dtype and found}
    return frozenset(fixed).union(*(values for box in found for values in box))


def allowed_dtypes(op: Op) -> frozenset[str]:
    return frozenset(arg.dtype for arg in op.args if arg.dtype).union(*map(allowed, type_attrs(op)))


def unserved(op: Op, device: str) -> dict[str, tuple[str, ...]]:
    """For each attr with a limit, the allowed dtypes that no kernel has, on a device that has some."""
    found = boxes(op, device)
    missing = {
        attr.name: dtypes.ordered(set(attr.allowed or ()).difference(*(box[axis] for box in found)))
        for axis, attr in enumerate(type_attrs(op))
    }
    return {name: values for name, values in missing.items() if values and found}


def forbidden(op: Op) -> dict[str, tuple[str, ...]]:
    """For each attr, the dtypes that have a CPU or GPU kernel although the definition refuses them."""
    registered = usable(op, "CPU") + usable(op, "GPU")
    extra = {
        attr.name: dtypes.ordered(
            str(dtype)
            for k in registered
            for dtype in k.constraints.get(attr.name, ())
            if dtype not in attr.allowed
        )
        for attr in type_attrs(op)
        if attr.allowed is not None
    }
    return {name: values for name, values in extra.items() if values}


def listing(found: Mapping[str, Iterable[str]]) -> str:
    return "; ".join(f"{name} = {', '.join(values)}" for name, values in found.items())
