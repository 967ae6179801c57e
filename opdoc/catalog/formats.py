"""Catalogs in files: JSON, binary and text `OpList`s, and op histories, told apart by content."""

from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from opdoc.base.errors import OpdocError
from opdoc.base.files import MAX_CATALOG_BYTES, decode_text, is_binary, read_file, skip_title
from opdoc.catalog import catalog_json, normalize, protos, releases, validate
from opdoc.catalog.protos import ProtoError
from opdoc.schema.ops import Catalog, Op, Source

Format = Literal["json", "pb", "pbtxt"]


def encode(catalog: Catalog, format: Format) -> bytes:
    if format == "json":
        return catalog_json.catalog_json(catalog.source, [catalog_json.op_json(op) for op in catalog.ops])
    op_list = protos.new("OpList")
    op_list.op.extend(map(normalize.op_to_proto, catalog.ops))
    return protos.to_binary(op_list) if format == "pb" else protos.to_text(op_list).encode()


def read_catalog(path: Path) -> Catalog:
    """Where an op is defined more than once, as in a history, the last definition counts."""
    catalog = read_revisions(path)
    return Catalog(catalog.source, tuple(catalog.by_name.values()))


def read_revisions(path: Path) -> Catalog:
    """Every definition in a file, or in the `.pbtxt` files of a folder, in order."""
    if not path.is_dir():
        return _read_file(path)
    files = sorted(path.glob("*.pbtxt"))
    if not files:
        raise OpdocError(f"{path} is a folder with no op history (.pbtxt) file and no Python in it.")
    return Catalog(Source(_label(path.resolve())), tuple(op for file in files for op in _read_file(file).ops))


def _label(path: Path) -> str:
    return path.name.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def _read_file(path: Path) -> Catalog:
    data = read_file(path, MAX_CATALOG_BYTES)
    text = decode_text(data)
    try:
        if not is_binary(text) and skip_title(text, r"\{").lstrip().startswith(("{", "[")):
            catalog = catalog_json.from_json(text, str(path))
            _validate(catalog.ops)
            for op in catalog.ops:
                normalize.op_to_proto(op)
            return catalog
        ops = _parse_op_list(data, text)
    except (ProtoError, ValueError) as error:
        raise OpdocError(f"{path} is not a catalog or an OpList: {error}.") from None
    return Catalog(Source(_label(path)), tuple(map(_recognise, ops)))


def _parse_op_list(data: bytes, text: str) -> list[Op]:
    # A binary list of a few short ops can look like text, but text never parses as a binary list.
    try:
        op_list = protos.from_binary("OpList", data)
        return _validate([normalize.op_from_proto(proto) for proto in op_list.op])
    except ProtoError:
        if is_binary(text):
            raise
    op_list = protos.from_text("OpList", skip_title(text, r"op\s*:?\s*[{<\[]|#"))
    return _validate([normalize.op_from_proto(proto) for proto in op_list.op])


def _validate(ops: list[Op] | tuple[Op, ...]) -> list[Op]:
    if not ops:
        raise ProtoError("it defines no op")
    for op in ops:
        if flaw := validate.flaw(op):
            raise ProtoError(flaw)
    return list(ops)


def _recognise(op: Op) -> Op:
    """An `OpList` has no categories and does not mark test ops, but the bundled releases do."""
    if op.visibility == "internal":
        return replace(op, category="internal")
    revisions = releases.revisions(op.name)
    if not revisions:
        return op
    known = revisions[-1].op
    if known.visibility == "test" and [a.name for a in known.args] != [a.name for a in op.args]:
        return op  # A user's own op that happens to share a name such as `Simple`.
    return replace(op, visibility=known.visibility, category=known.category)
