"""Two definitions of an op, with their attrs and arguments paired up.

TensorFlow compares arguments as an old graph sees them: with every new attr at its default.
A list whose new length attr defaults to 1 is then one tensor, and one that defaults to empty is nothing.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from opdoc.schema.ops import Arg, Attr, Op

_MAX_LENGTH = 10_000


class Seen(NamedTuple):
    """An argument, and the type of each tensor or list that an old graph sees in it."""

    arg: Arg
    types: tuple[str, ...]


@dataclass
class Side:
    """The inputs or the outputs. `pairs` hold the same argument before and after."""

    noun: str
    pairs: list[tuple[Seen, Seen]] = field(default_factory=list)
    removed: list[Arg] = field(default_factory=list)
    added: list[Arg] = field(default_factory=list)
    reordered: tuple[list[str], list[str]] | None = None
    same_types: bool = True

    @property
    def retyped(self) -> list[tuple[Seen, Seen]]:
        return [] if self.same_types else [(old, new) for old, new in self.pairs if old.types != new.types]


class Alignment:
    def __init__(self, old: Op, new: Op) -> None:
        self.old, self.new = old, new
        old_attrs, new_attrs = ({attr.name: attr for attr in op.attrs} for op in (old, new))
        self.kept = [(attr, new_attrs[name]) for name, attr in old_attrs.items() if name in new_attrs]
        self.removed = [attr for name, attr in old_attrs.items() if name not in new_attrs]
        self.added = [attr for name, attr in new_attrs.items() if name not in old_attrs]
        self.renamed: list[tuple[Attr, Attr]] = []
        for before in list(self.removed):
            twins = [after for after in self.added if _is_renamed(before, after, old, new)]
            if len(twins) == 1:
                self.renamed.append((before, twins[0]))
                self.removed.remove(before)
                self.added.remove(twins[0])
        self.inputs = self._side("input", old.inputs, new.inputs)
        self.outputs = self._side("output", old.outputs, new.outputs)

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.inputs, self.outputs

    def _side(self, noun: str, old_args: tuple[Arg, ...], new_args: tuple[Arg, ...]) -> Side:
        old = [Seen(arg, self._types(arg, is_new=False)) for arg in old_args]
        new = [seen for arg in new_args if (seen := Seen(arg, self._types(arg, is_new=True))).types]
        old_names, new_names = ([seen.arg.name for seen in side] for side in (old, new))
        old_tensors, new_tensors = (
            [(seen, type) for seen in side for type in seen.types] for side in (old, new)
        )
        side = Side(noun, same_types=[type for _, type in old_tensors] == [type for _, type in new_tensors])
        if old_names != new_names and sorted(old_names) == sorted(new_names):
            side.reordered = old_names, new_names
        if side.same_types:
            side.pairs = list(
                dict.fromkeys((a, b) for (a, _), (b, _) in zip(old_tensors, new_tensors, strict=True))
            )
            return side
        unpaired = list(new)
        for position, seen in enumerate(old):
            partner = next((other for other in unpaired if other.arg.name == seen.arg.name), None)
            if not partner and len(old) == len(new) and new_names[position] not in old_names:
                partner = new[position]
            if partner in unpaired and partner:
                side.pairs.append((seen, partner))
                unpaired.remove(partner)
            else:
                side.removed.append(seen.arg)
        side.added = [seen.arg for seen in unpaired]
        positions = [new.index(after) for _, after in side.pairs]
        side.reordered = (old_names, new_names) if positions != sorted(positions) else None
        return side

    def _types(self, arg: Arg, is_new: bool) -> tuple[str, ...]:
        defaults = {attr.name: attr.default for attr in self.added if is_new and attr.default is not None}
        old_names = {after.name: before.name for before, after in self.renamed if is_new}
        element = arg.dtype or defaults.get(
            arg.type_attr or "", f"${old_names.get(arg.type_attr or '', arg.type_attr)}"
        )
        if isinstance(element, tuple):
            return tuple(map(str, element))
        length = defaults.get(arg.length_attr or "")
        if isinstance(length, int):
            return (str(element),) * min(length, _MAX_LENGTH)
        if arg.length_attr:
            return (f"{old_names.get(arg.length_attr, arg.length_attr)} * {element}",)
        return (str(element),)


def users(op: Op, attr: Attr) -> list[Arg]:
    return [arg for arg in op.args if attr.name in (arg.type_attr, arg.length_attr)]


def _is_renamed(before: Attr, after: Attr, old: Op, new: Op) -> bool:
    alike = replace(before, name="", description="") == replace(after, name="", description="")
    return alike and [arg.name for arg in users(old, before)] == [arg.name for arg in users(new, after)]
