"""A case's plain attrs and values as TensorFlow takes them."""

from __future__ import annotations

from typing import Any, Iterator

import tensorflow as tf
from google.protobuf import text_format
from tensorflow.core.framework import tensor_pb2

from .. import arrays, environment

DEFINITIONS = {op.name: op for op in environment.op_list().op}
_FIELDS = {"string": "s", "int": "i", "float": "f", "bool": "b"}


def array(tensor: dict[str, Any]) -> Any:
    stored = arrays.from_plain(tensor["value"], tensor["dtype"], tensor["shape"])
    return stored.astype(tf.as_dtype(tensor["dtype"]).as_numpy_dtype)


def constant(tensor: dict[str, Any]) -> Any:
    return tf.constant(array(tensor), tf.as_dtype(tensor["dtype"]))


def plain(value: Any, dtype: str) -> dict[str, Any]:
    return {
        "dtype": dtype,
        "shape": list(getattr(value, "shape", ())),
        "value": arrays.to_plain(value, dtype),
    }


def _item(value: Any, kind: str) -> Any:
    if kind == "type":
        return tf.as_dtype(value).as_datatype_enum
    if kind == "shape":
        return None if value == "unknown" else [None if size < 0 else size for size in value]
    if kind == "tensor":
        return text_format.Parse(value, tensor_pb2.TensorProto())
    if kind == "string":
        return value.encode()
    return float(value) if kind == "float" else value


def _typed(op: str, attrs: dict[str, Any]) -> Iterator[tuple[str, str, bool, list[Any]]]:
    for attr in DEFINITIONS[op].attr:
        if attr.name in attrs:
            is_list = attr.type.startswith("list(")
            kind = attr.type[5:-1] if is_list else attr.type
            values = attrs[attr.name] if is_list else [attrs[attr.name]]
            yield attr.name, kind, is_list, [_item(value, kind) for value in values]


def eager_attrs(op: str, attrs: dict[str, Any]) -> tuple[Any, ...]:
    """Names and values in turn."""
    return tuple(
        x for name, _, is_list, items in _typed(op, attrs) for x in (name, items if is_list else items[0])
    )


def graph_attrs(op: str, attrs: dict[str, Any]) -> dict[str, Any]:
    found = {}
    for name, kind, is_list, items in _typed(op, attrs):
        if kind == "shape":
            items = [tf.TensorShape(item).as_proto() for item in items]
        elif kind == "func":
            items = [{"name": item} for item in items]
        field = _FIELDS.get(kind, kind)
        found[name] = tf.compat.v1.AttrValue(**({"list": {field: items}} if is_list else {field: items[0]}))
    return found


def create(op: str, attrs: dict[str, Any], inputs: list[Any]) -> Any:
    """The op as a node of the default graph."""
    return tf.compat.v1.get_default_graph().create_op(
        op, inputs, attrs=graph_attrs(op, attrs), name=op.split(">")[-1]
    )
