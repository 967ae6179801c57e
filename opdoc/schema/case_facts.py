"""What an op's cases say about its dtypes."""

from collections.abc import Iterable

from opdoc.schema import kernels
from opdoc.schema.cases import ABORT, Case
from opdoc.schema.complaints import ABOUT_THE_DTYPE
from opdoc.schema.ops import Op


def types_that_ran(op: Op, cases: Iterable[Case]) -> list[dict[str, str]]:
    names = [attr.name for attr in kernels.type_attrs(op) if not attr.is_list]
    found = (tuple(str(case.attrs[name]) for name in names) for case in cases if not case.error)
    return [dict(zip(names, types, strict=True)) for types in dict.fromkeys(found)]


def failing_kernels(op: Op, cases: Iterable[Case]) -> list[Case]:
    """The dtypes that have a kernel which aborts, or complains of the dtype itself."""
    if any(arg.arity == "mixed" for arg in op.inputs):  # What such a list holds keeps its dtype.
        return []
    return [
        case
        for case in cases
        if case.kind == "dtype"
        and case.error
        and (case.error.type == ABORT or ABOUT_THE_DTYPE.search(case.error.message))
    ]
