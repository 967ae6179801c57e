"""What an op from a user's file must satisfy before the rest of opdoc relies on it."""

from opdoc.schema.ops import Op

MAX_NAME = 200
_ITEM_TYPES = {"string", "int", "float", "bool", "type", "shape", "tensor", "func"}


def flaw(op: Op) -> str | None:
    """Why the op is not well formed, if it is not."""
    if not 0 < len(op.name) <= MAX_NAME:
        return f"an op has no name, or one of over {MAX_NAME} characters"
    for attr in op.attrs:
        if not attr.name or attr.item_type not in _ITEM_TYPES:
            return f"the attr {attr.name!r} of {op.name!r} has no name or no valid type"
    for arg in op.args:
        if not arg.name or not (arg.dtype or arg.type_attr):
            return f"the argument {arg.name!r} of {op.name!r} has no name or no type"
        for name in (arg.type_attr, arg.length_attr):
            if name and not op.attr(name):
                return (
                    f"the argument {arg.name!r} of {op.name!r} uses the attr {name!r}, which is not defined"
                )
    return None
