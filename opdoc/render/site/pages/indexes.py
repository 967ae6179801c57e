"""The files for programs: the catalog, each op, their schemas, Haddock's index and Quick Jump's."""

import json
from functools import partial
from typing import Any

import msgspec

from opdoc.base import documents
from opdoc.catalog import catalog_json
from opdoc.examples.result_files import cases_json
from opdoc.render.site import urls
from opdoc.render.site.site import Files, Site
from opdoc.schema.cases import CaseResults
from opdoc.schema.devices import Device
from opdoc.schema.examples import ExampleResults
from opdoc.schema.support import SupportResults
from opdoc.search.caching import cached_index

SCHEMAS = {
    "catalog": catalog_json.CatalogDocument,
    "op": catalog_json.OpDocument,
    "examples": ExampleResults,
    "cases": CaseResults,
    "support": SupportResults,
}


def files(site: Site) -> Files:
    op_json = {op.name: catalog_json.op_json(op) for op in site.catalog.ops}
    yield "catalog.json", lambda: catalog_json.catalog_json(site.catalog.source, list(op_json.values()))
    for name in op_json:
        yield f"ops/{site.links.stems[name]}.json", partial(op_json.__getitem__, name)
    for name, record in site.subject.records.items():
        if record.cases:
            yield (
                f"ops/{site.links.stems[name]}.cases.json",
                partial(cases_json, site.catalog.source, str(Device()), [record]),
            )
    for name in SCHEMAS:
        yield f"schema/{name}.json", partial(schema_json, name)
    yield "doc-index.json", partial(_doc_index, site)
    yield "assets/opdoc/search-index.js", partial(_search_index, site)


def schema_json(name: str) -> bytes:
    schema = documents.schema(SCHEMAS[name], f"opdoc {name}")
    return msgspec.json.format(msgspec.json.encode(schema), indent=2) + b"\n"


def _doc_index(site: Site) -> bytes:
    inline: Any = site.env.get_template("inline.html").module
    one_line = site.env.filters["one_line"]
    entries = []
    for op in site.ops:
        for signature in site.signatures[op.name]:
            link = f"{site.links.op(op.name)}#{urls.haddock_anchor(signature.name)}"
            display = str(inline.link(link, signature.name) + one_line(signature, ""))
            # Haddock leaves these as they are, and programs compare the text.
            display = display.replace("&#39;", "'").replace("=&gt;", "=>").replace("-&gt;", "->")
            entries.append(
                {"display_html": display, "name": signature.name, "module": op.category, "link": link}
            )
    return msgspec.json.encode(entries)


def _search_index(site: Site) -> bytes:
    verified = [name for name, results in site.subject.examples.items() if results[0].status == "verified"]
    index = cached_index(site.catalog, site.subject.key, verified, site.subject.support)
    stems = {name: stem for name, stem in site.links.stems.items() if name != stem}
    # Browsers parse JSON in a string several times as fast as the same data as code.
    texts = tuple(json.dumps(msgspec.json.encode(value).decode()).encode() for value in (index, stems))
    return b"var opdocIndex = JSON.parse(%s), opdocStems = JSON.parse(%s);\n" % texts
