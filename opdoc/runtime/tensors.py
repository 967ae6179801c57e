"""Python and NumPy values as tensors of a dtype, without losing a value on the way."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from opdoc.schema import dtypes
from opdoc.worker.arrays import storage_type

_FRACTIONS = ("float32", "float64", "float16", "bfloat16", "complex64", "complex128")
# For each kind of literal, the dtypes that can hold it, the most natural first.
_CANDIDATES = {
    "b": ("bool",),
    "i": ("int32", "int64", "float32", "float64", *dtypes.INTEGERS, *dtypes.QUANTIZED, *_FRACTIONS),
    "f": _FRACTIONS,
    "c": dtypes.COMPLEX,
    "S": ("string",),
    "": ("float32", *dtypes.ALL),
}
_KIND_NAMES = {"b": "booleans", "i": "integers", "f": "fractions", "c": "complex numbers", "S": "strings"}


class Given(NamedTuple):
    """`dtype` is set if the value brought one. `kind` is NumPy's letter, or empty for no elements."""

    array: NDArray[Any]
    kind: str
    dtype: str | None

    @property
    def candidates(self) -> list[str]:
        fitting = [dtype for dtype in _CANDIDATES[self.kind] if self.problem(dtype) is None]
        return sorted(fitting, key=lambda dtype: "int64" not in fitting and dtype != "uint64")

    def plainest(self) -> str:
        """Its own dtype, or else the most natural one that changes no value."""
        return self.dtype or next(
            (each for each in self.candidates if not self.changed(each)), self.candidates[0]
        )

    def changed(self, dtype: str) -> tuple[Any, Any] | None:
        """The first value of a literal that the dtype would give back with other digits, and those."""
        if self.dtype or not self.kind or dtype not in (*_FRACTIONS, *dtypes.NARROW) or self.problem(dtype):
            return None
        stored = in_own_type(self.converted(dtype), dtype)
        for written, kept in zip(map(np.generic.item, self.array.flat), stored.flat, strict=True):
            if written == written and written not in (kept.item(), complex(str(kept))):
                return written, kept
        return None

    def problem(self, dtype: str) -> str | None:
        """Why the values cannot become that dtype."""
        if dtype in dtypes.HANDLES:
            return f"must be a {dtype} handle from an earlier call"
        storage = np.dtype(storage_type(dtype))
        if (
            self.kind
            and storage.kind not in {"b": "b", "i": "iufc", "f": "fc", "c": "c", "S": "O"}[self.kind]
        ):
            return f"holds {_KIND_NAMES[self.kind]}, which {dtype} cannot"
        if self.kind == "i" and storage.kind in "iu":
            limits = np.iinfo(storage)
            for extreme in (int(self.array.min()), int(self.array.max())):
                if not limits.min <= extreme <= limits.max:
                    return f"holds {extreme}, which does not fit in {dtype}"
        return None

    def converted(self, dtype: str) -> NDArray[Any]:
        with np.errstate(over="ignore"):
            return self.array.astype(storage_type(dtype))


def given(value: object) -> Given:
    """Raises `ValueError`, with words that follow the argument's name."""
    try:
        array = np.asarray(value)
    except UnicodeDecodeError:  # NumPy would read bytes as ASCII to put them beside a str.
        array = np.asarray(value, dtype=object)
    except ValueError:
        raise ValueError("must be rectangular: its rows differ in length, or it nests too deeply") from None
    typed = isinstance(value, np.ndarray | np.generic) or hasattr(value, "__array__")
    if not typed and array.dtype.kind == "f" and array.size and np.abs(array).max() >= 2**63:
        items = np.asarray(value, dtype=object)
        if all(isinstance(item, int) for item in items.flat):  # NumPy makes fractions of these.
            if items.min() < 0:
                raise ValueError("holds integers that fit in neither int64 nor uint64")
            array = items.astype("uint64")
    if array.dtype.kind in "SUO":
        items = np.asarray(value, dtype=object)
        if not all(isinstance(item, str | bytes) for item in items.flat):
            raise ValueError("must hold only numbers of at most 64 bits, only booleans or only strings")
        encoded = [
            item.encode("utf-8", "surrogateescape") if isinstance(item, str) else item for item in items.flat
        ]
        return Given(np.array(encoded, dtype=object).reshape(items.shape), "S", "string")
    if array.dtype.name not in dtypes.ALL:
        raise ValueError(f"has the NumPy type {array.dtype}, which TensorFlow lacks")
    dtype = array.dtype.name
    kind = np.dtype(storage_type(dtype)).kind.replace("u", "i")
    return Given(array, kind if array.size else "", dtype if typed else None)


def in_own_type(array: NDArray[Any], dtype: str) -> NDArray[Any]:
    """`bfloat16` and its like as the NumPy types of `ml_dtypes`, which comes with TensorFlow."""
    if dtype == "bfloat16" or dtype in dtypes.NARROW:
        import ml_dtypes

        return array.astype(getattr(ml_dtypes, dtype, array.dtype))
    return array
