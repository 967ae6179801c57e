"""Examples and cases, from the cache or else by running them."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import msgspec

from opdoc.base import cache
from opdoc.base.files import MAX_CATALOG_BYTES, read_file
from opdoc.base.progress import SILENT, Progress
from opdoc.catalog import measured, releases
from opdoc.examples.measure.settings import Settings
from opdoc.schema.cases import TIMEOUT, Record, Seed
from opdoc.schema.devices import Device
from opdoc.schema.examples import Example
from opdoc.schema.ops import Op
from opdoc.sources import Loaded

T = TypeVar("T")
# What a busy machine, a full GPU or its driver can cause.
_PASSING = re.compile(
    r"(?i)time limit|memory limit|ResourceExhausted|out of memory|\bOOM\b|CUDA|cu(DNN|BLAS|FFT|Solver)|driver"
)


def _key(loaded: Loaded, settings: Settings) -> str:
    recipes = [read_file(path, MAX_CATALOG_BYTES) for path in settings.recipes]
    return cache.digest(
        loaded.key,
        settings.device,
        settings.dtypes,
        settings.xla,
        recipes,
        os.environ.get("TF_ENABLE_ONEDNN_OPTS"),
    )


def _read(
    kind: str, loaded: Loaded, settings: Settings, shape: type[T], names: Sequence[str] | None = None
) -> dict[str, T]:
    """Each op's entry is decoded alone, so that `show` pays for one."""
    stored = cache.read(kind, _key(loaded, settings), dict[str, msgspec.Raw]) or {}
    decode = msgspec.msgpack.Decoder(shape).decode
    return {name: decode(stored[name]) for name in (stored if names is None else names) if name in stored}


def _add(kind: str, loaded: Loaded, settings: Settings, fresh: Mapping[str, object]) -> None:
    key = _key(loaded, settings)
    cache.write(kind, key, {**(cache.read(kind, key, dict[str, msgspec.Raw]) or {}), **fresh})


def cached_examples(loaded: Loaded, settings: Settings) -> dict[str, Example]:
    """The results that earlier runs left. This runs nothing."""
    return _read("examples", loaded, settings, Example)


def examples_for(
    ops: Sequence[Op], loaded: Loaded, settings: Settings, progress: Progress = SILENT
) -> list[Example]:
    """Each op's result, from the cache or else by running it."""
    installation = loaded.live()
    known = cached_examples(loaded, settings)
    if missing := [op for op in ops if op.name not in known]:
        from opdoc.examples.cases import dtype_runs
        from opdoc.examples.measure import runner
        from opdoc.examples.write import cookbook

        if strays := cookbook.load(settings.recipes).from_users - loaded.catalog.by_name.keys():
            progress.note(
                f"{loaded.catalog.source.name} has no op for the recipes of {', '.join(sorted(strays))}."
            )
        fresh, seeds = runner.run(missing, installation, settings, progress)
        _add(
            "seeds",
            loaded,
            _for_cases(settings),
            {op.name: seeds.get(op.name) for op in missing if is_lasting(fresh[op.name], settings)},
        )
        if settings.dtypes:
            for op, record in zip(missing, records_for(missing, loaded, settings, progress), strict=True):
                fresh[op.name] = dtype_runs.added(fresh[op.name], op, record)
        known |= fresh
        _add(
            "examples",
            loaded,
            settings,
            {name: each for name, each in fresh.items() if is_lasting(each, settings)},
        )
    return [known[op.name] for op in ops]


def is_lasting(example: Example, settings: Settings) -> bool:
    """A user's recipe can fail for any passing cause."""
    return example.status != "failed" or not (settings.recipes or _PASSING.search(example.reason or ""))


def _for_cases(settings: Settings) -> Settings:
    return settings._replace(dtypes=False, xla=False)


def records_for(
    ops: Sequence[Op], loaded: Loaded, settings: Settings, progress: Progress = SILENT
) -> list[Record]:
    """Each op's cases and profile. They grow from its example, which runs first if it has not."""
    installation, settings, names = loaded.live(), _for_cases(settings), [op.name for op in ops]
    known = _read("cases", loaded, settings, Record, names)
    if missing := [op for op in ops if op.name not in known]:
        from opdoc.examples.cases.record import record

        seeded = _read("seeds", loaded, settings, msgspec.Raw)
        if unseeded := [op for op in missing if op.name not in seeded]:
            examples_for(unseeded, loaded, settings, progress)
            seeded = _read("seeds", loaded, settings, msgspec.Raw)
        decode = msgspec.msgpack.Decoder(Seed | None).decode
        seeds = {op.name: seed for op in missing if op.name in seeded and (seed := decode(seeded[op.name]))}
        fresh = record(missing, seeds, installation, settings, progress)
        known |= fresh
        _add(
            "cases",
            loaded,
            settings,
            {name: each for name, each in fresh.items() if name in seeded and _settled(each)},
        )
    return [known[name] for name in names]


def _settled(record: Record) -> bool:
    return not any(
        case.error and _PASSING.search(case.error.message) and case.error.type != TIMEOUT
        for case in record.cases
    )


def best_cached_example(name: str, loaded: Loaded, recipes: tuple[Path, ...]) -> Example | None:
    """From the most thorough run on the CPU that there has been."""
    runs = (Settings(Device(), dtypes, xla, recipes) for dtypes in (True, False) for xla in (True, False))
    return next(
        filter(None, (_read("examples", loaded, each, Example, [name]).get(name) for each in runs)), None
    )


def known_record(op: Op, loaded: Loaded, recipes: tuple[Path, ...], progress: Progress) -> Record | None:
    """What was measured here, or else on the same release for the bundle. This runs nothing."""
    if here := _read("cases", loaded, Settings(recipes=recipes), Record, [op.name]).get(op.name):
        return here
    bundled = measured.record(op, loaded.catalog.source)
    version = releases.sources()[releases.newest()].version
    if bundled and version != loaded.catalog.source.version:
        progress.note(
            f"Its cases and ranks are those measured on {version}, until you run: opdoc cases {op.name}"
        )
    return bundled
