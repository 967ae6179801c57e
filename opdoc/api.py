"""The functions of the Python API. `opdoc` exports them."""

import os
from collections.abc import Sequence

from opdoc import sources
from opdoc.diff.compare import diff
from opdoc.render.wording import changes
from opdoc.schema.changes import Diff
from opdoc.schema.ops import Catalog, Op
from opdoc.search import ranking
from opdoc.search.index import Index
from opdoc.search.indexing import build_index

_latest: tuple[Catalog, Index] | None = None


def load_catalog(
    source: str | os.PathLike[str] = sources.INSTALLED,
    *,
    libraries: Sequence[str | os.PathLike[str]] = (),
    imports: Sequence[str] = (),
) -> Catalog:
    """The catalog of any SOURCE that the commands take."""
    return sources.load(source, libraries, imports).catalog


def search_ops(catalog: Catalog, query: str, *, limit: int | None = 10) -> list[Op]:
    """The ops that match a query of `opdoc search`, best first. A catalog knows no examples to filter by."""
    global _latest
    latest = _latest
    if latest is None or latest[0] is not catalog:
        _latest = latest = (catalog, build_index(catalog))
    index = latest[1]
    return [catalog.by_name[index.ops[at].name] for at in ranking.search(index, query).ops[: limit or None]]


def diff_catalogs(old: Catalog, new: Catalog, *, all_ops: bool = False) -> Diff:
    """What `opdoc diff` reports. Public ops only, unless `all_ops`."""
    return changes.diff(diff(old, new, all_ops=all_ops))
