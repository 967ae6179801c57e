"""Record the cases on the installed TensorFlow, replay them on every other release, and bundle them.

python scripts/bundle_cases.py [FOLDER]

Each release is installed in turn. FOLDER keeps the environments, one for each release, for the next time.
"""

import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from opdoc import sources
from opdoc.base.files import write_file
from opdoc.base.progress import SILENT
from opdoc.catalog import measured, releases
from opdoc.catalog.measured import Deviation, Refusal, Variant
from opdoc.examples.cached import records_for
from opdoc.examples.cases.elsewhere import outcomes
from opdoc.examples.measure.settings import Settings
from opdoc.runtime import agreement
from opdoc.schema.cases import Case, Outcome, Profile
from opdoc.schema.complaints import ABOUT_THE_ATTR
from opdoc.sources import pypi
from opdoc.sources.live import Installation, interpreter_in

# For each case's id, its outcome on each release that can run it.
Seen = dict[str, dict[str, Outcome | None]]


def write(name: str, items: Iterable[object]) -> None:
    write_file(measured.FOLDER / f"{name}.jsonl", msgspec.json.Encoder().encode_lines(items))


def replayed(cases: list[Case], release: str, kept: Path | None) -> dict[str, Outcome | None]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = (kept or Path(scratch)) / release
        requirement = pypi.parse(f"tensorflow=={releases.sources()[release].version}")
        installation = Installation(str(interpreter_in(folder) or pypi.install(requirement, folder)))
        return outcomes(
            cases, releases.catalog(releases.newest()), releases.catalog(release), installation, SILENT
        )


def deviations(cases: list[Case], seen: Seen) -> Iterator[Deviation]:
    for case in cases:
        groups: list[tuple[Outcome | None, list[str]]] = [(case.outcome, []), (None, [])]
        tolerance = agreement.tolerance_of(case)
        for release, got in seen[case.id].items():
            alike = (
                g
                for g in groups
                if g[0] is got or (g[0] and got and agreement.same(g[0], got, case.free, tolerance))
            )
            if group := next(alike, None):
                group[1].append(release)
            else:
                groups.append((got, [release]))
        if variants := tuple(
            Variant(tuple(having[::-1]), outcome) for outcome, having in groups[1:] if having
        ):
            yield Deviation(case.id, variants)


def refusals(cases: list[Case], seen: Seen) -> Iterator[Refusal]:
    for case in cases:
        # One value may only need another to go with it, but a layout is refused outright.
        if case.kind == "attr" and case.varies == "data_format":
            errors = {
                release: got.error for release, got in reversed(seen[case.id].items()) if got and got.error
            }
            if refusing := tuple(r for r, error in errors.items() if ABOUT_THE_ATTR.search(error.message)):
                yield Refusal(case.op, case.varies, case.attrs[case.varies], refusing)


def main(kept: Path | None) -> None:
    loaded = sources.load()
    newest, *older = reversed(releases.sources())
    if loaded.catalog.source.version != releases.sources()[newest].version:
        sys.exit(f"Install {releases.sources()[newest].name}, on which the cases are recorded.")
    records = records_for(loaded.catalog.ops, loaded, Settings())
    cases = [case for record in records for case in record.cases]
    write("cases", cases)
    write("profiles", (each.profile for each in records if each.profile != Profile(each.profile.op)))
    seen: Seen = defaultdict(dict, {case.id: {newest: case.outcome} for case in cases})
    for release in older:
        found = replayed(cases, release, kept)
        for case_id, outcome in found.items():
            seen[case_id][release] = outcome
        print(
            f"{release}: {len(found):,} cases, "
            f"{sum(each is None for each in found.values())} without a steady outcome"
        )
    write("deviations", deviations(cases, seen))
    write("refusals", refusals(cases, seen))


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute() if sys.argv[1:] else None)
