"""An op's definition as the lines of a text proto, with each value typed so that it can be a link."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec.structs import replace

from opdoc.catalog import normalize, protos
from opdoc.schema import dtypes
from opdoc.schema.ops import Arg, Attr, Op

Kind = Literal["plain", "string", "op", "dtype", "attr", "attr-use"]


class Line(NamedTuple):
    """`key: value`, or `key {` or `}` where there is no value. `target` is a dtype or an attr's name."""

    depth: int
    key: str
    value: str = ""
    kind: Kind = "plain"
    target: str = ""

    @property
    def is_local(self) -> bool:
        """Whether the line links to its own op, or is linked to from there."""
        return self.kind in ("op", "attr", "attr-use")


def lines(op: Op) -> Iterator[Line]:
    """Each argument and attr is printed alone, since most stand in many ops."""
    prose = op.prose_from == "definition"
    name, *rest = _printed(replace(op, inputs=(), outputs=(), attrs=()))
    yield from (Line(0, "op {"), name)
    for field in ("inputs", "outputs", "attrs"):
        for part in getattr(op, field):
            yield from _part(field, part if prose else replace(part, description=""))
    yield from (*rest, Line(0, "}"))


@lru_cache(maxsize=8192)
def _part(field: str, part: Arg | Attr) -> tuple[Line, ...]:
    return tuple(_printed(replace(Op(""), **{field: (part,)}), part.name if field == "attrs" else ""))


def _printed(op: Op, attr: str = "") -> Iterator[Line]:
    for text in protos.to_text(normalize.op_to_proto(op)).split("\n")[:-1]:
        depth = 1 + (len(text) - len(text.lstrip(" "))) // 2
        key, _, value = text.lstrip(" ").partition(": ")
        if key == "name" and depth == 1:
            yield Line(depth, key, value, "op")
        elif key == "name" and depth == 2 and attr:
            yield Line(depth, key, value, "attr", attr)
        elif key in ("type_attr", "type_list_attr", "number_attr"):
            yield Line(depth, key, value, "attr-use", protos.from_text("OpDef", f"name: {value}").name)
        elif key == "type" and dtypes.python_name(value) in dtypes.ALL:
            yield Line(depth, key, value, "dtype", dtypes.python_name(value))
        else:
            yield Line(depth, key, value, "string" if value.startswith('"') else "plain")
