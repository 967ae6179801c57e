"""A case as plain TensorFlow code."""

import base64
from typing import Any

from opdoc.schema import dtypes
from opdoc.schema.cases import Case, Tensor
from opdoc.schema.ops import UNKNOWN_RANK, Attr, Op, tensors_of
from opdoc.worker.run import legacy

IMPORT_FOR_HIDDEN_OPS = "from tensorflow.python.framework import op_def_library"


def _literal(value: Any, dtype: str) -> str:
    match value:
        case list() | tuple():
            return f"[{', '.join(_literal(item, dtype) for item in value)}]"
        case {"base64": text}:
            return repr(base64.b64decode(text))
        case {"real": real, "imag": imag}:
            return f"complex({_literal(real, dtype)}, {_literal(imag, dtype)})"
        case str() if dtype != "string":
            return f'float("{value}")'
    return repr(value)


def _dtype(name: str) -> str:
    return f'tf.as_dtype("{name}")' if name in dtypes.NARROW else f"tf.{name}"


def constant(tensor: Tensor) -> str:
    shape = f", {list(tensor.shape)}" if 0 in tensor.shape else ""
    return (
        f"tf.constant({_literal([] if shape else tensor.value, tensor.dtype)}, {_dtype(tensor.dtype)}{shape})"
    )


def _attr(attr: Attr, value: Any, is_item: bool = False) -> str:
    if attr.is_list and not is_item:
        return f"[{', '.join(_attr(attr, item, is_item=True) for item in value)}]"
    if attr.item_type == "type":
        return _dtype(value)
    if attr.item_type == "tensor":
        return repr(value)  # A wrapper takes a tensor's text proto.
    if attr.item_type == "shape":
        return "None" if value == UNKNOWN_RANK else str([None if size < 0 else size for size in value])
    return _literal(value, "float32" if attr.item_type == "float" else "string")


def call(op: Op, case: Case, inputs: list[str]) -> str:
    """`inputs` is the code for each of the case's input tensors."""
    owners = [arg for arg, _, _ in tensors_of(op.inputs, case.attrs)]
    arguments = {}
    for arg in op.inputs:
        texts = [text for owner, text in zip(owners, inputs, strict=True) if owner is arg]
        arguments[arg.name] = texts[0] if arg.arity == "one" else f"[{', '.join(texts)}]"
    is_hidden = op.python and not op.python.raw_op  # No wrapper then fills in the defaults.
    for attr in op.attrs:
        value = case.attrs.get(attr.name, attr.default)
        if attr.role != "inferred" and (is_hidden or value != attr.default):
            arguments[attr.name] = _attr(attr, value)
    listed = ", ".join(f"{op.python_name(name)}={text}" for name, text in arguments.items())
    if is_hidden:
        return f"op_def_library.apply_op({op.name!r}, {listed})"
    return f"tf.raw_ops.{op.name}({listed})"


def legacy_line(op: Op) -> str:
    """Makes the current graph one that still has the deprecated op."""
    assert op.deprecation
    return legacy.statement(op.deprecation.version - 1)


def script(op: Op, case: Case) -> str:
    """It prints the case's outputs, or raises its error."""
    expression = call(op, case, [constant(tensor) for tensor in case.inputs])
    lines = ["import tensorflow as tf"]
    if op.python and not op.python.raw_op:
        lines.append(IMPORT_FOR_HIDDEN_OPS)
    elif not op.deprecation:
        return "\n".join([*lines, "", f"print({expression})", ""])
    lines += ["", "with tf.Graph().as_default(), tf.compat.v1.Session() as session:"]
    if op.deprecation:
        lines.append(f"    {legacy_line(op)}")
    return "\n".join([*lines, f"    print(session.run({expression}))", ""])
