"""An op's definition as the lines of a text proto, with each value typed so that it can be a link."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec.structs import replace

from opdoc.catalog import normalize, protos, values
from opdoc.schema import dtypes
from opdoc.schema.ops import Arg, Attr, Op, Value


class Line(NamedTuple):
    """`key: value`, or `key {` or `}` where there is no value. `target` is a dtype or an attr's name."""

    depth: int
    key: str
    value: str = ""
    kind: Literal["plain", "string", "op", "dtype", "attr", "attr-use"] = "plain"
    target: str = ""

    @property
    def is_local(self) -> bool:
        """Whether the line links to its own op, or is linked to from there."""
        return self.kind in ("op", "attr", "attr-use")


def lines(op: Op) -> list[Line]:
    return list(_block(0, "op", _op(op)))


def _block(depth: int, key: str, content: Iterator[Line]) -> Iterator[Line]:
    yield Line(depth, f"{key} {{")
    yield from content
    yield Line(depth, "}")


def _quoted(text: str) -> str:
    escapes = {"\\": "\\\\", '"': '\\"', "\n": "\\n"}
    if not text.isidentifier():
        text = "".join(escapes.get(c) or (f"\\{ord(c):03o}" if c < " " else c) for c in text)
    return f'"{text}"'


def _op(op: Op) -> Iterator[Line]:
    prose = op.prose_from == "definition"
    yield Line(1, "name", _quoted(op.name), "op")
    for key, args in (("input_arg", op.inputs), ("output_arg", op.outputs)):
        for arg in args:
            yield from _part(key, arg if prose else replace(arg, description=""))
    for attr in op.attrs:
        yield from _part("attr", attr if prose else replace(attr, description=""))
    if prose:
        yield from _strings(1, summary=op.summary, description=op.description)
    if op.deprecation:
        version = Line(2, "version", str(op.deprecation.version))
        explanation = _strings(2, explanation=op.deprecation.explanation)
        yield from _block(1, "deprecation", iter((version, *explanation)))
    yield from (Line(1, field, "true") for flag, field in normalize.FLAGS.items() if getattr(op, flag))
    yield from _extra(1, "OpDef", op.extra)


@lru_cache(maxsize=8192)
def _part(key: str, part: Arg | Attr) -> tuple[Line, ...]:
    return tuple(_block(1, key, _arg(part) if isinstance(part, Arg) else _attr(part)))


def _strings(depth: int, **texts: str) -> Iterator[Line]:
    return (Line(depth, key, _quoted(text), "string") for key, text in texts.items() if text)


def _arg(arg: Arg) -> Iterator[Line]:
    yield from _strings(2, name=arg.name)
    yield from _strings(2, description=arg.description)
    if arg.dtype:
        yield _value(2, arg.dtype, "type")
    type_key = "type_list_attr" if arg.arity == "mixed" else "type_attr"
    for key, name in ((type_key, arg.type_attr), ("number_attr", arg.length_attr)):
        if name:
            yield Line(2, key, _quoted(name), "attr-use", name)
    if arg.ref:
        yield Line(2, "is_ref", "true")
    yield from _extra(2, "OpDef.ArgDef", arg.extra)


def _attr(attr: Attr) -> Iterator[Line]:
    yield Line(2, "name", _quoted(attr.name), "attr", attr.name)
    yield from _strings(2, type=attr.type)
    extra = list(_extra(2, "OpDef.AttrDef", attr.extra))
    in_extra = {line.key.partition(" ")[0] for line in extra}
    for key, value in (("default_value", attr.default), ("allowed_values", attr.allowed)):
        if value is not None and key not in in_extra:
            if isinstance(value, tuple) and (attr.is_list or key == "allowed_values"):
                yield Line(2, f"{key} {{ list {{")
                yield from (_value(3, item, attr.item_type) for item in value)
                yield Line(2, "} }")
            else:
                yield from _block(2, key, iter([_value(3, value, attr.type)]))
    yield from _strings(2, description=attr.description)
    if attr.minimum is not None:
        yield Line(2, "has_minimum", "true")
        yield Line(2, "minimum", str(attr.minimum))
    yield from extra


def _value(depth: int, value: Value, type_name: str) -> Line:
    if type_name == "type":
        name = str(value)
        shown = name.removeprefix("dtype_") if name.startswith("dtype_") else dtypes.enum_name(name)
        return Line(depth, "type", shown, "dtype", name)
    if type_name == "string":
        return Line(depth, "s", _quoted(str(value)), "string")
    if type_name in ("int", "float", "bool"):
        return Line(depth, values.FIELDS[type_name], str(value).lower())
    return Line(depth, protos.to_text(values.to_proto(value, type_name), one_line=True))


def _extra(depth: int, message: str, data: bytes) -> Iterator[Line]:
    if data and (text := protos.to_text(protos.from_binary(message, data), one_line=True)):
        yield Line(depth, text)
