"""The index of a catalog, built once."""

from collections.abc import Collection

from opdoc.base import cache
from opdoc.schema.ops import Catalog
from opdoc.search.index import Index


def cached_index(catalog: Catalog, catalog_key: str, with_example: Collection[str] = ()) -> Index:
    def build() -> Index:
        from opdoc.search.indexing import build_index

        return build_index(catalog, with_example)

    key = cache.digest(catalog_key, len(catalog.ops), sorted(with_example))
    return cache.cached("indexes", key, Index, build)
