"""The catalog as JSON."""

from typing import Any

import msgspec
from msgspec.structs import asdict

from opdoc.base import documents
from opdoc.schema.ops import Catalog, Op, Source, TypeVariable
from opdoc.signature import native

SCHEMA_VERSION = 1


class OpDocument(Op, frozen=True, kw_only=True):
    """One op, with its signature and type variables, which follow from the rest."""

    signature: str
    variables: tuple[TypeVariable, ...]


class CatalogDocument(msgspec.Struct):
    """All the ops of one source."""

    schema_version: int
    source: Source
    ops: tuple[OpDocument, ...]


def op_document(op: Op) -> dict[str, Any]:
    derived = {"signature": native.signature(op).text, "variables": op.type_variables}
    return {"name": op.name, **derived, **asdict(op)}


def op_json(op: Op) -> bytes:
    return msgspec.json.encode(op_document(op))


def catalog_json(source: Source, ops: list[bytes]) -> bytes:
    return documents.encode({"schema_version": SCHEMA_VERSION, "source": source}, "ops", ops)


def from_json(text: str, name: str) -> Catalog:
    return documents.decode(text, Catalog, SCHEMA_VERSION, name=name, kind="an opdoc catalog")
