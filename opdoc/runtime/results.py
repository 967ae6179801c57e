"""What a call gives back."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Handle:
    """A resource, variant or ref that lives in the session's worker. Pass it to a later call.

    For a ref, `value` is what it held after the call, or `None` if it had no value yet.
    """

    dtype: str
    ref: bool
    value: NDArray[Any] | None
    _number: int = field(repr=False)
    _worker: object = field(repr=False)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if self.value is None:
            raise TypeError(f"This {self.dtype} handle has no value that NumPy can hold.")
        return np.array(self.value, dtype=dtype)


@dataclass(frozen=True, eq=False)
class Result(Mapping[str, Any]):
    """The outputs by name: each an array, a `Handle`, or a list of them.

    `device` is where the op ran. `dtypes` has TensorFlow's dtype for each output. `variables` has
    the values after the call of the inputs that were given as plain values and became variables.
    """

    op: str
    device: str
    outputs: dict[str, Any]
    dtypes: dict[str, str | list[str]]
    variables: dict[str, NDArray[Any]]

    def __getitem__(self, name: str) -> Any:
        return self.outputs[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.outputs)

    def __len__(self) -> int:
        return len(self.outputs)
