"""Regenerate the JSON Schemas in `docs/schema` from the model."""

from pathlib import Path

from opdoc.render.site.pages.indexes import SCHEMAS, schema_json

if __name__ == "__main__":
    for name in SCHEMAS:
        (Path(__file__).parents[1] / "docs" / "schema" / f"{name}.json").write_bytes(schema_json(name))
