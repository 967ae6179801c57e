"""`OpDef` and `KernelDef` protos to the model, and the model back to an equal `OpDef`."""

from collections import defaultdict
from collections.abc import Iterable

from opdoc.catalog import protos, values
from opdoc.catalog.protos import Message, ProtoError
from opdoc.schema.ops import Arg, Arity, Attr, Deprecation, Kernel, Op, Role, Scalar, Value

FLAGS = {
    "commutative": "is_commutative",
    "aggregate": "is_aggregate",
    "stateful": "is_stateful",
    "allows_uninitialized_input": "allows_uninitialized_input",
    "distributed_communication": "is_distributed_communication",
}
_OP_FIELDS = ("name", "summary", "description", "input_arg", "output_arg", "attr", "deprecation")
_ARG_FIELDS = ("name", "description", "type", "type_attr", "type_list_attr", "number_attr", "is_ref")


def op_from_proto(proto: Message) -> Op:
    inputs = tuple(map(_arg, proto.input_arg))
    inferred = {name for arg in inputs for name in (arg.type_attr, arg.length_attr)}
    deprecation = proto.deprecation
    return Op(
        name=proto.name,
        visibility="internal" if proto.name.startswith("_") else "public",
        summary=proto.summary,
        description=proto.description,
        inputs=inputs,
        outputs=tuple(map(_arg, proto.output_arg)),
        attrs=tuple(_attr(attr, attr.name in inferred) for attr in proto.attr),
        deprecation=Deprecation(deprecation.version, deprecation.explanation)
        if proto.HasField("deprecation")
        else None,
        extra=_rest(proto, (*_OP_FIELDS, *FLAGS.values())),
        **{flag: getattr(proto, field) for flag, field in FLAGS.items()},
    )


def _arg(proto: Message) -> Arg:
    if proto.type_attr and proto.type_list_attr:
        raise ProtoError(f"the argument {proto.name!r} has two types")
    arity: Arity = "mixed" if proto.type_list_attr else "list" if proto.number_attr else "one"
    return Arg(
        name=proto.name,
        arity=arity,
        dtype=protos.dtype_name(proto.type) if proto.type else None,
        type_attr=proto.type_list_attr or proto.type_attr or None,
        length_attr=proto.number_attr or None,
        ref=proto.is_ref,
        description=proto.description,
        extra=_rest(proto, _ARG_FIELDS),
    )


def _attr(proto: Message, inferred: bool) -> Attr:
    modelled = ["name", "type", "description", "has_minimum", *(["minimum"] if proto.has_minimum else [])]
    default = values.from_proto(proto.default_value)
    if _restores(default, proto.type, proto.default_value):
        modelled.append("default_value")
    allowed = None
    if isinstance(listed := values.from_proto(proto.allowed_values), tuple):
        allowed = tuple(map(str, listed))
    if _restores(allowed, _as_list(proto.type), proto.allowed_values):
        modelled.append("allowed_values")
    role: Role = "inferred" if inferred else "required" if default is None else "optional"
    minimum = proto.minimum if proto.has_minimum else None
    return Attr(
        proto.name, proto.type, role, default, allowed, minimum, proto.description, _rest(proto, modelled)
    )


def _as_list(attr_type: str) -> str:
    return attr_type if attr_type.startswith("list(") else f"list({attr_type})"


def _restores(value: Value | None, attr_type: str, original: Message) -> bool:
    """Whether the plain value says everything. If not, the proto's own bytes stay in `extra`."""
    try:
        return value is not None and values.to_proto(value, attr_type) == original
    except ProtoError:
        return False


def _rest(proto: Message, modelled: Iterable[str]) -> bytes:
    rest = type(proto)()
    rest.CopyFrom(proto)
    for field in modelled:
        rest.ClearField(field)
    return protos.to_binary(rest)


def op_to_proto(op: Op) -> Message:
    keep_prose = op.prose_from == "definition"
    proto = protos.from_binary("OpDef", op.extra)
    proto.name = op.name
    if keep_prose:
        proto.summary, proto.description = op.summary, op.description
    proto.input_arg.extend(_arg_proto(arg, keep_prose) for arg in op.inputs)
    proto.output_arg.extend(_arg_proto(arg, keep_prose) for arg in op.outputs)
    proto.attr.extend(_attr_proto(attr, keep_prose) for attr in op.attrs)
    for flag, field in FLAGS.items():
        setattr(proto, field, getattr(op, flag))
    if op.deprecation:
        proto.deprecation.version = op.deprecation.version
        proto.deprecation.explanation = op.deprecation.explanation
    return proto


def _arg_proto(arg: Arg, keep_prose: bool) -> Message:
    proto = protos.from_binary("OpDef.ArgDef", arg.extra)
    proto.name, proto.is_ref, proto.number_attr = arg.name, arg.ref, arg.length_attr or ""
    proto.description = arg.description if keep_prose else ""
    proto.type = protos.dtype_number(arg.dtype) if arg.dtype else 0
    setattr(proto, "type_list_attr" if arg.arity == "mixed" else "type_attr", arg.type_attr or "")
    return proto


def _attr_proto(attr: Attr, keep_prose: bool) -> Message:
    proto = protos.from_binary("OpDef.AttrDef", attr.extra)
    proto.name, proto.type = attr.name, attr.type
    proto.description = attr.description if keep_prose else ""
    if attr.default is not None and not proto.HasField("default_value"):
        proto.default_value.CopyFrom(values.to_proto(attr.default, attr.type))
    if attr.allowed is not None and not proto.HasField("allowed_values"):
        proto.allowed_values.CopyFrom(values.to_proto(attr.allowed, _as_list(attr.type)))
    if attr.minimum is not None:
        proto.has_minimum, proto.minimum = True, attr.minimum
    return proto


def kernels_by_op(kernel_list: Message) -> dict[str, tuple[Kernel, ...]]:
    """Each op's kernels, in an order that does not depend on the order of registration."""
    found = defaultdict(list)
    for proto in kernel_list.kernel:
        constraints: dict[str, tuple[Scalar, ...]] = {}
        for constraint in sorted(proto.constraint, key=lambda constraint: constraint.name):
            value = values.from_proto(constraint.allowed_values)
            items = value if isinstance(value, tuple) else (value,)
            # Two constraints on one attr must both hold.
            constraints[constraint.name] = tuple(
                item
                for item in sorted(items, key=str)
                if isinstance(item, Scalar) and item in constraints.get(constraint.name, items)
            )
        kernel = Kernel(
            proto.device_type, constraints, proto.label, tuple(proto.host_memory_arg), proto.priority
        )
        found[proto.op].append(kernel)
    return {name: tuple(sorted(kernels, key=repr)) for name, kernels in found.items()}
