"""What a release does whatever its registry says.

Each boundary was found by loading models on every release.
"""

from functools import cache
from typing import NamedTuple

from opdoc.catalog import releases

# Attrs that cannot change a result.
COSMETIC = {("VarHandleOp", "debug_name")}
# From which release on `XlaCallModule` takes each version.
_MODULE_VERSIONS = {"2.11": 0, "2.12": 3, "2.13": 5, "2.14": 7, "2.15": 8, "2.16": 9, "2.20": 10}
# What Python's loader meets in the object graph, and the first release that can read it.
OBJECT_FEATURES = {"custom-gradient": "2.5", "array-value": "2.12", "mutable-table": "2.12"}


class Habits(NamedTuple):
    """A source of no bundled release is taken for the newest."""

    ignores_unknown_attrs: bool
    python_compiles: bool
    folds_before_compiling: bool
    newest_module_version: int
    unreadable: frozenset[str]

    @classmethod
    @cache
    def of(cls, release: str | None) -> "Habits":
        def since(first: str) -> bool:
            return release not in releases.sources() or releases.order(release or "") >= releases.order(first)

        return cls(
            ignores_unknown_attrs=since("2.5"),
            python_compiles=since("2.5"),
            folds_before_compiling=since("2.5"),
            newest_module_version=max(
                (version for first, version in _MODULE_VERSIONS.items() if since(first)), default=0
            ),
            unreadable=frozenset(name for name, first in OBJECT_FEATURES.items() if not since(first)),
        )
