"""What a definition allows, set against what has a kernel.

A kernel's constraints hold jointly, so support is a set of combinations of dtypes, one for each
type attr. It is held as a union of boxes: each box has a set of dtypes for every attr.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from opdoc.schema import dtypes
from opdoc.schema.devices import COMPILED, CPU, GPU, TPUS, DeviceType
from opdoc.schema.ops import Arg, Attr, Kernel, Op, Value, items

Box = tuple[frozenset[str], ...]
_INDEX_DTYPES = frozenset(dtypes.INTEGERS)


def usable(op: Op, device: str, label: str = "") -> list[Kernel]:
    """The kernels that can serve a node on the device.

    One with a label serves only a node that asks for that.
    """
    # `DEFAULT` kernels serve any device that runs ops one by one. XLA's compiler, and so a TPU, needs its
    # own.
    devices = (device,) if device in (*COMPILED, *TPUS) else (device, DeviceType.DEFAULT)
    return [kernel for kernel in op.kernels or () if kernel.device in devices and kernel.label == label]


def serves(kernel: Kernel, attrs: Mapping[str, Value]) -> bool:
    """Whether a node with these attrs meets the constraints. An attr that is not given may be anything."""
    for name, accepted in kernel.constraints.items():
        if any(item not in accepted for item in items(attrs.get(name, ()))):
            return False
    return True


def other_limits(op: Op, device: str) -> dict[str, list[str]]:
    """The attrs, other than dtypes, that all the device's kernels constrain, with the values they take."""
    found = usable(op, device)
    return {
        attr.name: sorted({str(value) for kernel in found for value in kernel.constraints[attr.name]})
        for attr in op.attrs
        if attr.item_type != "type" and found and all(attr.name in kernel.constraints for kernel in found)
    }


def type_attrs(op: Op) -> tuple[Attr, ...]:
    """The type attrs on which support can depend: type variables, and whatever a kernel constrains."""
    relevant = {arg.type_attr for arg in op.args}.union(*(kernel.constraints for kernel in op.kernels or ()))
    return tuple(attr for attr in op.attrs if attr.item_type == "type" and attr.name in relevant)


def allowed(attr: Attr) -> frozenset[str]:
    return frozenset(dtypes.ALL if attr.allowed is None else attr.allowed)


def boxes(serving: Iterable[Kernel], limits: Mapping[str, frozenset[str]]) -> list[Box]:
    """The combinations within each attr's limit that one of the kernels serves."""
    found = (
        tuple(limit.intersection(kernel.constraints.get(name, limit)) for name, limit in limits.items())
        for kernel in serving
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


def data_args(op: Op) -> tuple[Arg, ...]:
    """The arguments that hold the op's data, as opposed to its indices, shapes, flags and handles."""

    def is_auxiliary(arg: Arg) -> bool:
        attr = op.attr(arg.type_attr)
        return attr is None or (attr.name != "T" and allowed(attr) <= _INDEX_DTYPES)

    generic = tuple(arg for arg in op.args if not is_auxiliary(arg))
    fixed = tuple(arg for arg in op.args if arg.dtype and arg.dtype not in _INDEX_DTYPES)
    # Beside a generic argument, a fixed one is data only if the generic one cannot have its dtype.
    possible = frozenset().union(
        *(allowed(a) for a in op.attrs if any(g.type_attr == a.name for g in generic))
    )
    return generic + tuple(arg for arg in fixed if arg.dtype not in possible) if generic else op.args


def main_attr(op: Op) -> str | None:
    """The attr that is the dtype of the op's data."""
    data = [op.attr(arg.type_attr) for arg in data_args(op)]
    attrs = [attr for attr in data if attr and not attr.is_list]
    if op.inputs and op.inputs[0].dtype in ("bool", "string"):  # Integers beside these are axes or positions.
        attrs = [attr for attr in attrs if not allowed(attr) <= _INDEX_DTYPES]
    best = min(attrs, key=lambda attr: ("float32" not in allowed(attr), attr.name != "T"), default=None)
    return best.name if best else None


def allowed_dtypes(op: Op) -> frozenset[str]:
    """Those that the op's data may have."""
    data = data_args(op)
    variables = (allowed(attr) for attr in op.attrs if any(arg.type_attr == attr.name for arg in data))
    return frozenset(arg.dtype for arg in data if arg.dtype).union(*variables)


def forbidden(op: Op) -> dict[str, tuple[str, ...]]:
    """For each attr, the dtypes that have a CPU or GPU kernel although the definition refuses them."""
    registered = usable(op, CPU) + usable(op, GPU)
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
