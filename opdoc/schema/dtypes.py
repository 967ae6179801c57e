"""TensorFlow's dtypes under their Python names, in the order in which opdoc lists them."""

from collections.abc import Iterable

FLOATS = ("bfloat16", "float16", "float32", "float64")
INTEGERS = ("int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64")
COMPLEX = ("complex64", "complex128")
QUANTIZED = ("qint8", "qint16", "qint32", "quint8", "quint16")
HANDLES = ("resource", "variant")
NARROW = (
    *("float4_e2m1fn", "float8_e4m3b11fnuz", "float8_e4m3fn", "float8_e4m3fnuz", "float8_e5m2"),
    *("float8_e5m2fnuz", "int2", "int4", "uint2", "uint4"),
)
ALL = (*FLOATS, *INTEGERS, *COMPLEX, "bool", "string", *QUANTIZED, *NARROW, *HANDLES)

# One-line signatures use these names for a OneOf that is exactly the class.
CLASSES = {
    "Numeric": frozenset(FLOATS + INTEGERS + COMPLEX + QUANTIZED),
    "RealNumber": frozenset(FLOATS + INTEGERS),
    "Floating": frozenset(FLOATS),
    "Inexact": frozenset(FLOATS + COMPLEX),
    "Integral": frozenset(INTEGERS),
    "Quantized": frozenset(QUANTIZED),
}

# The spellings of TensorFlow's C++ side, where they differ from Python's.
ALIASES = {"half": "float16", "float": "float32", "double": "float64"}

_POSITION = {name: position for position, name in enumerate(ALL)}


def ordered(names: Iterable[str]) -> tuple[str, ...]:
    """The distinct names, family by family."""
    return tuple(sorted(set(names), key=lambda name: (_POSITION.get(name, len(ALL)), name)))


def python_name(spelling: str) -> str:
    """`float32` for `DT_FLOAT`, `float` or `tf.float32`. An unknown name comes back in lower case."""
    name = spelling.lower().removeprefix("tf.").removeprefix("dt_")
    base = name.removesuffix("_ref")
    return ALIASES.get(base, base) + name[len(base) :]


def enum_name(dtype: str) -> str:
    """`DT_FLOAT` for `float32`."""
    base = dtype.removesuffix("_ref")
    alias = next((alias for alias, name in ALIASES.items() if name == base), base)
    return f"DT_{alias}{dtype[len(base) :]}".upper()
