"""Two notations for the one model: opdoc's own, and that of the Haskell bindings."""

from typing import Literal

from opdoc.schema.ops import Op
from opdoc.signature import haskell, native
from opdoc.signature.tokens import Signature

Style = Literal["native", "haskell"]


def signatures(op: Op, style: Style, *, short: bool = False) -> tuple[Signature, ...]:
    """The op's entries in a notation, the main one first. `short` allows dtype classes."""
    return haskell.signatures(op) if style == "haskell" else (native.signature(op, short=short),)
