"""Every file of the site, each with the function that makes it when it is asked for."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from markupsafe import Markup

from opdoc import documents, dtypes, kernels
from opdoc.catalog import store
from opdoc.catalog.relatives import Families
from opdoc.model import Catalog, Op
from opdoc.render import topics, wording
from opdoc.render.site import definition, templating
from opdoc.search.indexing import build_index
from opdoc.signature import Style, signatures
from opdoc.signature.tokens import Signature

CONTENTS = "index.html"


class Reference(NamedTuple):
    """What a site shows, and how."""

    catalog: Catalog
    style: Style = "native"
    templates: Path | None = None


class Page(NamedTuple):
    """The part of a page that goes into the theme's frame."""

    title: str
    body: str
    description: str = ""


Maker = Callable[[], Page | bytes]


class Site:
    def __init__(self, reference: Reference, standalone: bool) -> None:
        self.reference = reference
        self.catalog = reference.catalog
        self.ops = sorted(self.catalog.ops, key=lambda op: (op.name.lstrip("_").lower(), op.name))
        self.links = templating.Links(self.catalog)
        self._families = Families(self.ops)
        self._env = templating.environment(self.catalog, self.links, reference.templates)
        self._env.globals.update(style=reference.style, standalone=standalone)
        self._support_html = lru_cache(maxsize=2048)(self._render_support)
        self._by_category: dict[str, list[Op]] = defaultdict(list)
        for op in self.ops:
            self._by_category[op.category].append(op)
        self._topics = {
            name: topics.topic(name, bool(ops[0].library)) for name, ops in self._by_category.items()
        }

    def files(self) -> Iterator[tuple[str, Maker]]:
        yield CONTENTS, self._contents
        yield "doc-index.html", self._index_by_letter
        yield "doc-index.json", self._doc_index
        yield "notation.html", self._notation
        yield "catalog.json", lambda: store.catalog_json(self.catalog.source, list(self._op_json.values()))
        yield "schema/catalog.json", partial(_schema, store.CatalogDocument, "opdoc catalog")
        yield "schema/op.json", partial(_schema, store.OpDocument, "opdoc op")
        yield "assets/opdoc/search-index.js", self._search_index
        for op in self.ops:
            yield self.links.op(op.name), partial(self._op, op)
            yield f"ops/{self.links.stems[op.name]}.json", partial(self._op_json.__getitem__, op.name)
        for category in self._by_category:
            yield self.links.category(category), partial(self._category, category)
            yield self.links.source(category), partial(self._source, category)
        yield "dtypes/index.html", self._dtypes
        for dtype in self.links.dtypes:
            yield self.links.dtype(dtype), partial(self._dtype, dtype)
        for folder in reversed(templating.folders(self.reference.templates)):
            for asset in sorted(folder.glob("assets/*.*")):
                yield f"assets/opdoc/{asset.name}", asset.read_bytes

    def _page(self, template: str, title: str, root: str = "../", about: str = "", **values: Any) -> Page:
        return Page(title, self._env.get_template(template).render(title=title, root=root, **values), about)

    @cached_property
    def _op_json(self) -> dict[str, bytes]:
        return {op.name: store.op_json(op) for op in self.catalog.ops}

    @cached_property
    def _short(self) -> dict[str, tuple[Signature, ...]]:
        return {op.name: signatures(op, self.reference.style, short=True) for op in self.ops}

    def _contents(self) -> Page:
        sections: dict[str, list[tuple[topics.Topic, int]]] = {
            section: [] for section in topics.SECTION_ORDER
        }
        for category in dict.fromkeys([*topics.TOPICS, *sorted(self._topics)]):
            if topic := self._topics.get(category):
                sections[topic.section].append((topic, len(self._by_category[category])))
        counts = {
            kind: sum(op.visibility == kind for op in self.ops) for kind in ("public", "internal", "test")
        }
        return self._page("contents.html", "Contents", "", sections=sections, counts=counts)

    def _index_by_letter(self) -> Page:
        groups: dict[str, list[Op]] = defaultdict(list)
        for op in sorted(self.ops, key=lambda op: (op.visibility != "public", op.visibility)):
            initial = op.name[0].upper()
            letter = initial if initial.isascii() and initial.isalpha() else "Other"
            groups[letter if op.visibility == "public" else op.visibility.capitalize()].append(op)
        return self._page("index-by-letter.html", "Index", "", groups=groups)

    def _doc_index(self) -> bytes:
        inline: Any = self._env.get_template("inline.html").module
        tokens = self._env.filters["tokens"]
        entries = []
        for op in self.ops:
            for signature in signatures(op, self.reference.style):
                link = f"{self.links.op(op.name)}#{self._env.filters['anchor'](signature.name)}"
                display = str(inline.link(link, signature.name) + tokens(signature.tokens, ""))
                # Haddock leaves these as they are, and programs compare the text.
                display = display.replace("&#39;", "'").replace("=&gt;", "=>").replace("-&gt;", "->")
                entries.append(
                    {"display_html": display, "name": signature.name, "module": op.category, "link": link}
                )
        return msgspec.json.encode(entries)

    def _search_index(self) -> bytes:
        index = build_index(self.catalog)
        stems = {name: stem for name, stem in self.links.stems.items() if name != stem}
        # Browsers parse JSON in a string several times as fast as the same data as code.
        texts = tuple(json.dumps(msgspec.json.encode(value).decode()).encode() for value in (index, stems))
        return b"var opdocIndex = JSON.parse(%s), opdocStems = JSON.parse(%s);\n" % texts

    def _notation(self) -> Page:
        classes = {name: dtypes.ordered(members) for name, members in dtypes.CLASSES.items()}
        return self._page("notation.html", "Notation", "", classes=classes)

    def _op(self, op: Op) -> Page:
        entries = signatures(op, self.reference.style)
        shown = {row.part for row in entries[0].rows}
        relatives = self._families.relatives(op.name)
        table = kernels.support_table(op)
        return self._page(
            "op.html",
            op.name,
            about=op.summary,
            op=op,
            topic=self._topics[op.category],
            signatures=entries,
            optional=[attr for attr in op.attrs if attr.role == "optional"],
            others=[attr for attr in op.attrs if attr.role != "optional" and attr not in shown],
            relatives=wording.grouped_relatives(relatives),
            ref_advice=wording.ref_advice(op, relatives),
            table=table,
            support=[
                self._support_html(support.attr.name, tuple(table.devices), support.rows())
                for support in table.attrs
                if op.kernels is not None
            ],
        )

    def _render_support(self, name: str, devices: tuple[str, ...], rows: Iterable[object]) -> Markup:
        return Markup(self._env.get_template("support.html").render(name=name, devices=devices, rows=rows))

    def _category(self, category: str) -> Page:
        topic, ops = self._topics[category], self._by_category[category]
        return self._page("category.html", topic.title, topic=topic, ops=ops, short=self._short)

    def _source(self, category: str) -> Page:
        topic = self._topics[category]
        blocks = ((self.links.stems[op.name], definition.lines(op)) for op in self._by_category[category])
        return self._page("source.html", f"Source of {topic.title}", topic=topic, blocks=blocks)

    @cached_property
    def _by_dtype(self) -> dict[str, dict[str, list[Op]]]:
        found: dict[str, dict[str, list[Op]]] = defaultdict(lambda: defaultdict(list))
        for op in self.ops:
            if op.visibility == "public":
                for dtype, how in kernels.dtype_uses(op).items():
                    found[dtype][how].append(op)
        return found

    def _dtypes(self) -> Page:
        return self._page(
            "dtypes.html", "Dtypes", dtypes=dtypes.ordered(self.links.dtypes), uses=self._by_dtype
        )

    def _dtype(self, dtype: str) -> Page:
        return self._page("dtype.html", dtype, uses=self._by_dtype[dtype], enum=dtypes.enum_name(dtype))


def _schema(shape: type, title: str) -> bytes:
    return msgspec.json.format(msgspec.json.encode(documents.schema(shape, title)), indent=2) + b"\n"
