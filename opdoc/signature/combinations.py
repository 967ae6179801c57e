"""The notation for values of attrs: `T = int8, int16 with Tidx = int32; T = bool`."""

from collections.abc import Iterable, Mapping

from opdoc.schema import dtypes, kernels
from opdoc.schema.kernels import Box
from opdoc.schema.ops import Attr, Value, items


def describe(attrs: Iterable[Attr], found: Iterable[Box]) -> str:
    """An attr that may be anything allowed is left out."""
    attrs = tuple(attrs)
    texts = []
    for box in found:
        parts = [
            f"{attr.name} = {', '.join(dtypes.ordered(values))}"
            for attr, values in zip(attrs, box, strict=True)
            if values != kernels.allowed(attr)
        ]
        texts.append(" with ".join(parts) or ("every allowed dtype" if attrs else ""))
    return "; ".join(texts)


def listing(found: Mapping[str, Iterable[str]]) -> str:
    """Several values for each attr."""
    return "; ".join(f"{name} = {', '.join(values)}" for name, values in found.items())


def settings(attrs: Mapping[str, Value]) -> str:
    """One value for each attr: `T = int8, data_format = NCHW`."""
    return ", ".join(f"{name} = {'/'.join(map(str, items(value)))}" for name, value in attrs.items())
