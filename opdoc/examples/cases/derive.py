"""All the cases of one op, with the outcomes of a first run."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from opdoc.catalog.ability import can_run
from opdoc.examples.cases import attr_rules, edge_rules
from opdoc.examples.cases.draft import Draft
from opdoc.runtime import agreement
from opdoc.runtime.replay import Replayer
from opdoc.schema import dtypes
from opdoc.schema.cases import Case, Outcome, Seed
from opdoc.schema.ops import Op

Run = Callable[[Sequence[Case]], list[Case]]
_MAX_ATTEMPTS = 6
_ALONG_AN_AXIS = re.compile(r"Softmax|Cum|Segment|Cross|Isotonic|DataFormat|LRN")


def derive(op: Op, seed: Seed, replayer: Replayer) -> list[Case]:
    def run(cases: Sequence[Case]) -> list[Case]:
        pairs = zip(cases, replayer.replay(op, cases), strict=True)
        return [replace(case, outputs=got.outputs, error=got.error) for case, got in pairs if got]

    draft = Draft.of(op, replayer.device.kind, seed)
    found = run([draft.case("example", "", "the example")])
    # An example that gives something else when it runs alone depended on more than these values.
    if not found or not agreement.same(found[0].outcome, Outcome(seed.outputs), found[0].free):
        return []
    if not can_run(op, draft.device):  # Only XLA runs it, and each call takes as long as a hundred others.
        return found
    found += _dtype_cases(draft, run)
    found += _attr_cases(draft, run)
    edges = edge_rules.edges(draft, _is_elementwise(op, found[0]))
    return found + run([edge.draft.case("edge", edge.key, edge.about) for edge in edges])


def _is_elementwise(op: Op, example: Case) -> bool:
    shapes = {each.shape for each in example.inputs + example.outputs}
    of_numbers = op.category in ("math", "special_math", "bitwise", "nn") and not _ALONG_AN_AXIS.search(
        op.name
    )
    return of_numbers and len(shapes) == len(example.outputs) == 1 and len(example.inputs) in (1, 2)


def _dtype_cases(draft: Draft, run: Run) -> list[Case]:
    """Where a combination fails, others with that dtype are tried: not every joint limit is registered."""
    attempts: dict[str, Iterator[Case]] = {}
    served = can_run(draft.op, draft.device).dtypes
    for position, name in enumerate(draft.types):
        for dtype in dtypes.ordered(served[name] - set(dtypes.HANDLES)):
            if position == 0 or dtype != draft.types[name]:
                attempts[f"{name}={dtype}"] = _attempts(draft, name, dtype)
    found: dict[str, Case] = {}
    waiting = list(attempts.values())
    while batch := [case for each in waiting if (case := next(each, None))]:
        for case in run(batch):
            if case.id not in found or not case.error:
                found[case.id] = case
        waiting = [
            attempts[key]
            for key in attempts
            if (case := found.get(f"{draft.op.name}/dtype/{key}")) and case.error
        ]
    return list(found.values())


def _attempts(draft: Draft, name: str, dtype: str) -> Iterator[Case]:
    for each in islice(draft.with_dtype(name, dtype), _MAX_ATTEMPTS):
        yield each.case("dtype", f"{name}={dtype}", f"{name} = {dtype}", name)


def _attr_cases(draft: Draft, run: Run) -> Iterator[Case]:
    defaults = {a.name: a.default for a in draft.op.attrs if a.default is not None and a.item_type != "type"}
    usual = {
        name: value
        for name, value in defaults.items()
        if not re.match("seed|N|num_", name) or name == "num_bits"
    }
    if any(draft.attrs[name] != value for name, value in usual.items()) and not draft.op.stateful:
        plain = run([draft.setting(**usual).case("attr", "defaults", "every optional attr at its default")])
        yield from (case for case in plain if not case.error)
    for attr, values in attr_rules.choices(draft.op):
        texts = [value if isinstance(value, str) else json.dumps(value) for value in values]
        best: list[Case] = []
        for background in attr_rules.backgrounds(draft):
            drafts = [attr_rules.with_value(background, attr.name, value) for value in values]
            tried = run(
                [
                    d.case("attr", f"{attr.name}={text}", f"{attr.name} = {text}", attr.name)
                    for d, text in zip(drafts, texts, strict=True)
                ]
            )
            best = max(best, tried, key=_variety)
            if _variety(best)[0] == len(values) or attr.name == "data_format":
                break
        yield from best


def _variety(cases: list[Case]) -> tuple[int, int]:
    """How many different results the values give, and how many different outcomes."""
    distinct: list[Case] = []
    for case in cases:
        if not any(agreement.same(case.outcome, other.outcome, {}) for other in distinct):
            distinct.append(case)
    return sum(case.error is None for case in distinct), len(distinct)
