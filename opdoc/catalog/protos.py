"""TensorFlow's protocol buffers, decoded with `protobuf` alone."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format
from google.protobuf.message import DecodeError

from opdoc.schema import dtypes

# The message classes are made at run time, so a type checker cannot know their fields.
Message = Any

MAX_NESTING = 100
_BRACKETS = re.compile(r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|#.*|([{<])|([}>])""")


class ProtoError(Exception):
    """The data is not the message that was asked for."""


@cache
def _pool() -> descriptor_pool.DescriptorPool:
    pool = descriptor_pool.DescriptorPool()
    descriptors = Path(__file__).with_name("tensorflow.desc").read_bytes()
    for file in descriptor_pb2.FileDescriptorSet.FromString(descriptors).file:
        pool.Add(file)
    return pool


@cache
def _class(name: str) -> Any:
    return message_factory.GetMessageClass(_pool().FindMessageTypeByName(f"tensorflow.{name}"))


def new(name: str) -> Message:
    return _class(name)()


def from_binary(name: str, data: bytes) -> Message:
    try:
        return _class(name).FromString(data)
    except (DecodeError, UnicodeDecodeError):
        raise ProtoError("it is cut short, damaged or another kind of file") from None


def from_text(name: str, text: str, *, skip_unknown_fields: bool = False) -> Message:
    _check_nesting(text)
    try:
        return text_format.Parse(
            text, new(name), descriptor_pool=_pool(), allow_unknown_field=skip_unknown_fields
        )
    except (text_format.ParseError, ValueError) as error:
        message = " ".join(str(error).split())
        raise ProtoError(
            re.sub(r"^(\d+):\d+ : ('.*?': )?", r"line \1: ", message)[:200].rstrip(".")
        ) from None


def _check_nesting(text: str) -> None:
    depth = 0
    for match in _BRACKETS.finditer(text):
        depth += bool(match[1]) - bool(match[2])
        if depth > MAX_NESTING:
            raise ProtoError(f"it nests deeper than the limit of {MAX_NESTING}")
    if depth > 0:
        raise ProtoError("it ends inside a message, so it may be cut short")


def to_text(message: Message, *, one_line: bool = False) -> str:
    return text_format.MessageToString(message, as_one_line=one_line)


def to_binary(message: Message) -> bytes:
    data: bytes = message.SerializeToString(deterministic=True)
    return data


@cache
def dtype_name(number: int) -> str:
    """The Python name of a `DataType`, or `dtype_N` for one that is newer than opdoc."""
    value = _pool().FindEnumTypeByName("tensorflow.DataType").values_by_number.get(number)
    return dtypes.python_name(value.name) if value else f"dtype_{number}"


@cache
def dtype_number(name: str) -> int:
    if unnamed := re.fullmatch(r"dtype_(-?\d{1,9})", name):
        return int(unnamed[1])
    value = _pool().FindEnumTypeByName("tensorflow.DataType").values_by_name.get(dtypes.enum_name(name))
    if value is None:
        raise ProtoError(f"{name!r} is not a dtype")
    return int(value.number)
