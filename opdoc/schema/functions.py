"""What a Python function or a Keras layer was seen to make."""

from typing import Literal

from msgspec import Struct

from opdoc.schema.support import State


class Trip(Struct, frozen=True, array_like=True):
    """The call on one target. `lacking` are the ops that the converter blamed."""

    state: State
    lacking: tuple[str, ...] = ()


class Function(Struct, frozen=True):
    """`ops` are those of the traced `call`, the most telling first.

    `others` has each further op with a call that makes it. `inputs` has the dtype and shape of each tensor
    that the call names.
    """

    name: str
    kind: Literal["function", "layer"]
    aliases: tuple[str, ...]
    call: str
    inputs: dict[str, str]
    ops: tuple[str, ...]
    others: dict[str, str]
    targets: dict[str, Trip] = {}

    @property
    def every_op(self) -> tuple[str, ...]:
        return (*self.ops, *self.others)
