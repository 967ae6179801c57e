"""Tensors as messages. The two ends may have different NumPys, so no array is pickled."""

from __future__ import annotations

from typing import Any

import numpy as np


def storage_type(dtype: str) -> str:
    """The NumPy type that holds a dtype's values. Those that NumPy lacks travel widened."""
    if dtype == "string":
        return "object"
    if dtype.startswith(("bfloat", "float8", "float4")):
        return "float32"
    if dtype in ("int2", "int4", "uint2", "uint4"):
        return dtype[:-1] + "8"
    return dtype.lstrip("q")


def pack(value: Any, dtype: str) -> dict[str, Any]:
    array = np.asarray(value, dtype=object) if dtype == "string" else np.asarray(value)
    if array.dtype.names:  # TensorFlow's quantized types are records of one field.
        array = array[array.dtype.names[0]]
    array = array.astype(storage_type(dtype))
    data = [bytes(item) for item in array.flat] if dtype == "string" else array.tobytes()
    return {"dtype": dtype, "shape": list(array.shape), "data": data}


def unpack(message: dict[str, Any]) -> Any:
    if message["dtype"] == "string":
        return np.array(message["data"], dtype=object).reshape(message["shape"])
    return np.frombuffer(message["data"], storage_type(message["dtype"])).reshape(message["shape"]).copy()
