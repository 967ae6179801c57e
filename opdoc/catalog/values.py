"""`AttrValue` protos to the model's plain values and back."""

import math
import struct
from typing import Any

from opdoc.catalog import protos
from opdoc.catalog.protos import Message
from opdoc.schema.ops import UNKNOWN_RANK, Value

FIELDS = {
    "string": "s",
    "int": "i",
    "float": "f",
    "bool": "b",
    "type": "type",
    "shape": "shape",
    "tensor": "tensor",
    "func": "func",
}


def from_proto(value: Message) -> Value | None:
    field = value.WhichOneof("value")
    if field is None:
        return None
    if field == "list":
        return tuple(_item(f.name, item) for f, items in value.list.ListFields() for item in items)
    result: Value = _item(field, getattr(value, field))
    return result


def _item(field: str, item: Any) -> Any:
    match field:
        case "s":
            return item.decode("utf-8", "backslashreplace")
        case "f":
            return _shortest_float32(item)
        case "type":
            return protos.dtype_name(item)
        case "shape":
            return UNKNOWN_RANK if item.unknown_rank else tuple(dim.size for dim in item.dim)
        case "tensor":
            return protos.to_text(item, one_line=True)
        case "func":
            return item.name
    return item


def _shortest_float32(number: float) -> float | str:
    """0.0001 rather than 9.999999747378752e-05."""
    if not math.isfinite(number):
        return str(number)
    for digits in range(1, 9):
        short = float(f"{number:.{digits}g}")
        if abs(short) < 3.4028235e38 and struct.pack("f", short) == struct.pack("f", number):
            return short
    return number


def to_proto(value: Any, attr_type: str) -> Message:
    """Raises `ProtoError` if the value is not of the attr's type."""
    proto = protos.new("AttrValue")
    try:
        if attr_type.startswith("list("):
            if not isinstance(value, tuple | list):
                raise TypeError
            field = FIELDS[attr_type[5:-1]]
            proto.list.SetInParent()
            getattr(proto.list, field).extend([_proto_item(field, item) for item in value])
        elif (field := FIELDS[attr_type]) in ("shape", "tensor", "func"):
            getattr(proto, field).CopyFrom(_proto_item(field, value))
        else:
            setattr(proto, field, _proto_item(field, value))
    except (TypeError, ValueError, KeyError, AttributeError):
        raise protos.ProtoError(f"{value!r} is not of type {attr_type}") from None
    return proto


def _proto_item(field: str, item: Any) -> Any:
    match field:
        case "s":
            return item if isinstance(item, bytes) else item.encode()
        case "f":
            return float(item)
        case "type":
            return protos.dtype_number(item)
        case "shape":
            shape = protos.new("TensorShapeProto")
            shape.unknown_rank = item == UNKNOWN_RANK
            for size in () if shape.unknown_rank else item:
                shape.dim.add(size=size)
            return shape
        case "tensor":
            return protos.from_text("TensorProto", item)
        case "func":
            function = protos.new("NameAttrList")
            function.name = item
            return function
    return item
