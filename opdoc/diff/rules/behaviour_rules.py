"""The rule on what an op does, where its definition takes a case on both sides."""

from collections.abc import Iterator, Sequence

from opdoc.schema import dtypes
from opdoc.schema.changes import Evidence, Fact
from opdoc.schema.devices import CPU
from opdoc.schema.rules import RuleSet

rule = RuleSet[Fact]("behaviour")


@rule("behaviour-changed", "warning")
def behaviour_changed(changed: Sequence[Evidence]) -> Iterator[Fact]:
    """The same call gives another result, or an error where there was none, or the reverse."""
    # The dtype cases repeat the example's values, so those that changed alike are one change.
    alike: dict[object, list[Evidence]] = {}
    for each in changed:
        errors = (each.old.error is None, each.new.error is None)
        alike.setdefault(errors if each.case.kind in ("example", "dtype") else each.case.id, []).append(each)
    for first, *others in alike.values():
        varied = [
            (e.case.varies, str(e.case.attrs[e.case.varies])) for e in (first, *others) if e.case.varies
        ]
        names = dtypes.ordered(value for _, value in varied if value in dtypes.ALL)
        yield Fact(attr=varied[0][0] if varied else None, dtypes=names, devices=(str(CPU),), value=first)
