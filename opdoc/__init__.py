"""A reference for TensorFlow's ops.

The names in `__all__`, `opdoc.runtime` and `opdoc.recipes` are the API. All else is private.
"""

import importlib
from typing import TYPE_CHECKING

from opdoc.base.errors import OpdocError, OpError
from opdoc.base.version import __version__

if TYPE_CHECKING:
    from opdoc.api import diff_catalogs, load_catalog, search_ops
    from opdoc.runtime import Session
    from opdoc.schema.ops import Catalog, Op

__all__ = [
    "Catalog",
    "Op",
    "OpError",
    "OpdocError",
    "Session",
    "__version__",
    "diff_catalogs",
    "load_catalog",
    "search_ops",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Every command imports this package, and most need none of these."""
        if name not in __all__:
            raise AttributeError(f"module 'opdoc' has no attribute {name!r}")
        module = {"Catalog": "schema.ops", "Op": "schema.ops", "Session": "runtime"}.get(name, "api")
        return getattr(importlib.import_module(f"opdoc.{module}"), name)
