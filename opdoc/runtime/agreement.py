"""Whether two outcomes of a call are the same, allowing for rounding and for what the op leaves free."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from opdoc.schema import dtypes
from opdoc.schema.cases import ABORT, TIMEOUT, Case, Outcome, Tensor
from opdoc.schema.freedom import Freedom
from opdoc.worker import arrays

TOLERANCE = 1e-3
_COARSE = {"float16": 0.02, "bfloat16": 0.08, **{name: 0.3 for name in dtypes.NARROW if "float" in name}}


def array(tensor: Tensor) -> Any:
    return arrays.from_plain(tensor.value, tensor.dtype, tensor.shape)


def tensor(name: str, value: Any, dtype: str) -> Tensor:
    return Tensor(name, dtype, np.shape(value), arrays.to_plain(value, dtype))


def tolerance_for(*names: str, least: float = TOLERANCE) -> float:
    """The relative error that rounding explains in a call that involves these dtypes."""
    return max([least, *(_COARSE.get(name, 0) for name in names)])


def close(
    wanted: Any, got: Any, tolerance: float = TOLERANCE, free: Freedom | None = None, *, overall: bool = False
) -> bool:
    """With `overall`, a small value may be off by a share of the largest, as after many layers."""
    if free in ("random", "scratch"):
        return True
    if got is None or wanted is None:
        return False
    wanted = np.asarray(wanted, dtype=object if got.dtype == object else None)
    if wanted.shape != got.shape:
        return False
    if got.dtype == object:
        return [item.encode() if isinstance(item, str) else item for item in wanted.flat] == list(got.flat)
    if free == "sign":
        wanted, got = abs(wanted), abs(got)
    elif free == "order" and got.ndim:
        wanted, got = np.sort(wanted), np.sort(got)
    if got.dtype.kind not in "fc" or wanted.dtype.kind not in "biufc":
        return bool(np.array_equal(wanted, got))
    wide = np.result_type(wanted, got, np.float64)
    with np.errstate(all="ignore"):
        wanted, got = wanted.astype(wide), got.astype(wide)
        # In a coarse dtype, a small result of large terms is off by a share of those terms.
        scale = abs(wanted[np.isfinite(wanted)]).max(initial=1) if overall or tolerance > TOLERANCE else 1
        return bool(np.allclose(got, wanted, rtol=tolerance, atol=tolerance * scale / 10, equal_nan=True))


def differing(first: Outcome, second: Outcome, free: Mapping[str, Freedom], tolerance: float) -> list[str]:
    """The names of the outputs that differ, of two outcomes without an error."""
    if len(first.outputs) != len(second.outputs):
        return [each.name for each in first.outputs]
    return [
        a.name
        for a, b in zip(first.outputs, second.outputs, strict=True)
        if (a.shape, a.value) != (b.shape, b.value)
        and None not in (a.value, b.value)
        and not close(array(a), array(b), tolerance, free.get(a.name))
    ]


def same(first: Outcome, second: Outcome, free: Mapping[str, Freedom], tolerance: float = TOLERANCE) -> bool:
    """Two errors are the same whatever they say, but an abort is not an error."""
    if first.error and second.error:
        return (
            len({each.type if each.type in (ABORT, TIMEOUT) else "" for each in (first.error, second.error)})
            == 1
        )
    return not (first.error or second.error or differing(first, second, free, tolerance))


def tolerance_of(case: Case) -> float:
    return tolerance_for(*(each.dtype for each in case.inputs + case.outputs))
