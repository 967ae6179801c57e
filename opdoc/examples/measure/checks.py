"""The checks on what a snippet did. Each gives its objection, or `None`."""

import inspect
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from opdoc.catalog import protos
from opdoc.examples.write.cookbook import NotCoveredError, Reference, covers
from opdoc.runtime.results import Result
from opdoc.schema.ops import Arg, Op
from opdoc.worker import arrays

Tensor = dict[str, Any]
_OPAQUE = re.compile(r"<ResourceHandle|<unprintable>|Resource-\d|<Variant|<tf\.Tensor '|Tensor\(\"| at 0x")


class Run(NamedTuple):
    """One execution of the op, as the worker saw it. A tensor has `data` only if its value was seen."""

    device: str
    attrs: dict[str, Any]
    inputs: list[Tensor]
    outputs: list[Tensor]
    variables: list[Tensor]


def attr_values(op: Op, run: Run) -> dict[str, Any]:
    """The run's attrs in the model's form, with the defaults of the others."""
    values: dict[str, Any] = {}
    for attr in op.attrs:
        value = run.attrs.get(attr.name)
        if value is None:
            value = attr.default
        elif attr.item_type == "type":
            value = tuple(map(protos.dtype_name, value)) if attr.is_list else protos.dtype_name(value)
        values[attr.name] = value
    return values


def _dtypes(arg: Arg, attrs: Mapping[str, Any]) -> list[str]:
    if arg.arity == "mixed":
        return list(attrs[arg.type_attr or ""] or ())
    return [arg.dtype or attrs[arg.type_attr or ""]] * (attrs[arg.length_attr] if arg.length_attr else 1)


def by_name(args: Sequence[Arg], tensors: Sequence[Tensor], attrs: Mapping[str, Any]) -> dict[str, Any]:
    """Each argument's array or list of arrays, with `None` for a value that was not seen."""
    remaining = iter(tensors)
    named = {}
    for arg in args:
        items = [value(next(remaining)) for _ in _dtypes(arg, attrs)]
        named[arg.name] = items[0] if arg.arity == "one" else items
    return named


def value(tensor: Tensor) -> Any:
    return arrays.unpack(tensor) if "data" in tensor else None


def as_result(op: Op, run: Run) -> Result:
    attrs = attr_values(op, run)
    dtypes = {
        arg.name: _dtypes(arg, attrs)[0] if arg.arity == "one" else _dtypes(arg, attrs) for arg in op.outputs
    }
    return Result(op.name, run.device, by_name(op.outputs, run.outputs, attrs), dict(dtypes), {})


def signature(op: Op, run: Run) -> str | None:
    attrs = attr_values(op, run)
    for side, args, tensors in (("inputs", op.inputs, run.inputs), ("outputs", op.outputs, run.outputs)):
        expected = [dtype for arg in args for dtype in _dtypes(arg, attrs)]
        if expected != (found := [tensor["dtype"] for tensor in tensors]):
            return f"by the signature the {side} are {expected}, but they were {found}"
    return None


def telling(stdout: str) -> str | None:
    if not stdout.strip():
        return "it printed nothing"
    return "it printed a bare handle or a symbolic tensor" if _OPAQUE.search(stdout) else None


def informative(run: Run) -> bool:
    """Whether guessed inputs gave a result that shows anything."""
    values = [array for array in map(value, run.outputs) if array is not None]
    finite = all(np.isfinite(array).all() for array in values if array.dtype.kind in "fc")
    return finite and any(any(array.flat) for array in values)


def reference(
    op: Op, run: Run, function: Reference, variables: Mapping[str, Any], assumed: Mapping[str, Any] | None
) -> str | None:
    """`variables` are the values before the run of the inputs that are variables.

    Raises `NotCoveredError` if the reference ignores an attr that differs from what it `assumed`.
    """
    attrs = attr_values(op, run)
    known = (
        attrs | by_name(op.inputs, run.inputs, attrs) | {name: np.array(v) for name, v in variables.items()}
    )
    parameters = inspect.signature(function).parameters
    for attr in op.attrs if assumed is not None else ():
        if assumed is not None and attr.name not in parameters and attr.role != "inferred":
            covers(np.array_equal(attrs[attr.name], assumed.get(attr.name, attr.default)))
    try:
        with np.errstate(all="ignore"):
            expected = function(**{name: known[name] for name in parameters if name in known})
    except Exception as error:  # A reference is the user's code, or ours on another release.
        covers(assumed is None and not isinstance(error, NotCoveredError))
        return f"the NumPy reference raised {type(error).__name__}: {error}"
    # An op without outputs is judged by its variables.
    found = [value(tensor) for tensor in run.outputs or run.variables]
    expected = list(expected) if isinstance(expected, tuple) else [expected]
    if not expected or len(expected) > len(found):
        return f"the NumPy reference gives {len(expected)} results, but the op gave {len(found)}"
    for wanted, got in zip(expected, found, strict=False):
        if got is None or not close(wanted, got):
            return f"NumPy gives {_brief(wanted)}, but the op gave {_brief(got)}"
    return None


def agree(first: Sequence[Tensor], second: Sequence[Tensor]) -> bool:
    pairs = zip(map(value, first), map(value, second), strict=False)
    return len(first) == len(second) and all((a is None and b is None) or close(a, b, 1e-3) for a, b in pairs)


def close(wanted: Any, got: Any, tolerance: float = 1e-4) -> bool:
    if got is None or wanted is None:
        return False
    wanted = np.asarray(wanted, dtype=object if got.dtype == object else None)
    if wanted.shape != got.shape:
        return False
    if got.dtype == object:
        return [item.encode() if isinstance(item, str) else item for item in wanted.flat] == list(got.flat)
    if got.dtype.kind not in "fc" or wanted.dtype.kind not in "biufc":
        return bool(np.array_equal(wanted, got))
    return bool(np.allclose(got, wanted, rtol=tolerance, atol=tolerance / 10, equal_nan=True))


def _brief(array: Any) -> str:
    return str(np.asarray(array).tolist())[:120]
