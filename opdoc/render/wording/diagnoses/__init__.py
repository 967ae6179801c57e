"""The words for what `explain` found: the cause, then what to do, the most likely fix first."""

from collections.abc import Callable

from opdoc.catalog import releases
from opdoc.render.wording.diagnoses import calls, converters, devices, registry
from opdoc.schema.answers import Diagnosis
from opdoc.schema.findings import Explanation
from opdoc.schema.ops import Op

_BY_CAUSE: dict[str, Callable[[Explanation, Op | None], str]] = {
    **registry.BY_CAUSE,
    **calls.BY_CAUSE,
    **devices.BY_CAUSE,
    **converters.BY_CAUSE,
}


def message(found: Explanation) -> str:
    return _BY_CAUSE[found.cause](found, next(reversed(releases.by_release(found.op or "").values()), None))


def diagnosis(found: Explanation) -> Diagnosis:
    return Diagnosis(found.op, found.cause, message(found), found.releases)
