"""Since which release an op, and each attr or dtype that came later, exists."""

from msgspec import Struct

from opdoc.catalog import releases
from opdoc.schema import dtypes
from opdoc.schema.ops import Op, Source


class Since(Struct, frozen=True):
    """`later` has, for each later release, the attrs and the `attr = value`s that came with it and stayed."""

    releases: tuple[str, ...]
    later: dict[str, list[tuple[str, tuple[str, ...]]]]


def since(name: str, source: Source) -> Since | None:
    """As seen from the source's release, or else from the newest that has the op."""
    ops = releases.by_release(name)
    if not ops:
        return None
    numbers = list(ops)
    earlier = numbers[: numbers.index(source.release) + 1] if source.release in ops else numbers
    later: dict[str, list[tuple[str, tuple[str, ...]]]] = {}
    current = ops[earlier[-1]]
    for attr in current.attrs:
        came = _start([(release, ops[release].attr(attr.name) is not None) for release in earlier])
        if came != earlier[0]:
            later.setdefault(came, []).append((attr.name, ()))
        values: dict[str, list[str]] = {}
        for value in dtypes.ordered(attr.allowed or ()):
            start = _start([(release, _accepts(ops[release], attr.name, value)) for release in earlier])
            if start != came:
                values.setdefault(start, []).append(value)
        for release, gained in values.items():
            later.setdefault(release, []).append((attr.name, tuple(gained)))
    return Since(tuple(numbers), {release: later[release] for release in earlier if release in later})


def _accepts(op: Op, name: str, value: str) -> bool:
    attr = op.attr(name)
    return attr is not None and (attr.allowed is None or value in attr.allowed)


def _start(states: list[tuple[str, bool]]) -> str:
    """The first release of the last run in which the state holds."""
    last_without = max((at for at, (_, holds) in enumerate(states) if not holds), default=-1)
    return states[last_without + 1][0]
