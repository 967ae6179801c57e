"""The results of examples, from the cache or else by running them."""

from collections.abc import Sequence
from pathlib import Path

from opdoc.base import cache
from opdoc.base.files import MAX_CATALOG_BYTES, read_file
from opdoc.base.progress import SILENT, Progress
from opdoc.examples.measure.settings import Settings
from opdoc.schema.devices import Device
from opdoc.schema.examples import Example
from opdoc.schema.ops import Op
from opdoc.sources import Loaded


def _key(loaded: Loaded, settings: Settings) -> str:
    recipes = [read_file(path, MAX_CATALOG_BYTES) for path in settings.recipes]
    return cache.digest(loaded.key, settings.device, settings.dtypes, settings.xla, recipes)


def cached_examples(loaded: Loaded, settings: Settings) -> dict[str, Example]:
    """The results that earlier runs left. This runs nothing."""
    if loaded.installation is None:
        return {}
    return cache.read("examples", _key(loaded, settings), dict[str, Example]) or {}


def examples_for(
    ops: Sequence[Op], loaded: Loaded, settings: Settings, progress: Progress = SILENT
) -> list[Example]:
    """Each op's result, from the cache or else by running it."""
    installation = loaded.live()
    known = cached_examples(loaded, settings)
    if missing := [op for op in ops if op.name not in known]:
        from opdoc.examples.measure import runner
        from opdoc.examples.write import cookbook

        if strays := cookbook.load(settings.recipes).from_users - loaded.catalog.by_name.keys():
            progress.note(
                f"{loaded.catalog.source.name} has no op for the recipes of {', '.join(sorted(strays))}."
            )
        fresh = runner.run(missing, installation, settings, progress)
        known |= fresh
        lasting = {name: example for name, example in fresh.items() if _is_lasting(example, settings)}
        cache.write("examples", _key(loaded, settings), cached_examples(loaded, settings) | lasting)
    return [known[op.name] for op in ops]


def _is_lasting(example: Example, settings: Settings) -> bool:
    """A busy machine can pass a time limit, and a user's recipe can fail for any passing cause."""
    return example.status != "failed" or not (settings.recipes or "time limit" in (example.reason or ""))


def best_cached_example(name: str, loaded: Loaded, recipes: tuple[Path, ...]) -> Example | None:
    """From the most thorough run on the CPU that there has been."""
    runs = (Settings(Device(), dtypes, xla, recipes) for dtypes in (True, False) for xla in (True, False))
    return next(filter(None, (cached_examples(loaded, settings).get(name) for settings in runs)), None)
