"""Rendering against MkDocs as it is usually used, and at ten times the size."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from benchmarks.measure import report, run
from opdoc.catalog import formats
from opdoc.plugin.gather import Request, gather
from opdoc.render.kernel_table import kernel_table
from opdoc.render.site import urls
from opdoc.render.site.site import Subject
from opdoc.render.wording import ops as wording
from opdoc.schema.examples import Example
from opdoc.schema.ops import Catalog, Op
from opdoc.signature import native


def _markdown(op: Op, examples: list[Example]) -> Iterator[str]:
    """An op's page as Markdown. The baselines are spared opdoc's links and all its other pages."""
    yield from (f"# {op.name}", "", op.summary, "", f"`{native.signature(op).text}`", "")
    yield from ("| Name | Type | Description |", "| - | - | - |")
    for part in (part for parts in (op.inputs, op.attrs, op.outputs) for part in parts):
        yield f"| `{part.name}` | `{native.type_text(part)}` | {' '.join(part.description.split())} |"
    for example in examples:
        if example.status == "verified":
            yield from (
                "",
                "## Example",
                "",
                "```python",
                example.code,
                "```",
                "",
                "```",
                example.stdout,
                "```",
            )
    yield from ("", "## Description", "", op.description, "", "## Dtypes and devices")
    table = kernel_table(op)
    for support in table.attrs:
        yield from (
            "",
            f"| {support.attr.name} | {' | '.join(table.devices)} |",
            "| - " * (len(table.devices) + 1) + "|",
        )
        yield from (
            f"| {dtype} | {' | '.join(cells)} |"
            for dtype, cells in support.rows(wording.measured(op, examples, None))
        )


def write_project(folder: Path, subject: Subject) -> None:
    """`stock.yml` has every page in the navigation. `tuned.yml` keeps the ops out of it."""
    (folder / "docs" / "ops").mkdir(parents=True)
    (folder / "docs" / "index.md").write_text("# Ops")
    for name, stem in urls.file_names(subject.catalog.by_name).items():
        lines = _markdown(subject.catalog.by_name[name], subject.examples.get(name, []))
        (folder / "docs" / "ops" / f"{stem}.md").write_text("\n".join(lines), "utf-8")
    stock = {"site_name": "Ops", "theme": {"name": "material", "font": False}, "use_directory_urls": False}
    (folder / "stock.yml").write_text(json.dumps(stock | {"site_dir": "stock"}))
    (folder / "tuned.yml").write_text(
        json.dumps(stock | {"site_dir": "tuned", "nav": ["index.md"], "not_in_nav": "ops/*"})
    )


def measure(scratch: Path, with_stock: bool) -> None:
    subject = gather(Request())
    write_project(scratch / "mkdocs", subject)
    run(scratch, "opdoc", "build", "-o", scratch / "site")
    ours = run(scratch, "opdoc", "build", "-o", scratch / "site", repeat=3).cpu_seconds
    report("rendering the site", f"{ours:.1f} CPU s")
    bare = run(scratch, "benchmarks.without_mkdocs", scratch / "bare", scratch / "site", repeat=3).cpu_seconds
    report("without MkDocs", f"{bare:.1f} CPU s", f"opdoc takes {ours / bare:.1f}× as long")
    for name in ("tuned", "stock")[: 1 + with_stock]:
        theirs = run(scratch, "mkdocs", "build", "-f", scratch / "mkdocs" / f"{name}.yml").cpu_seconds
        report(f"{name} MkDocs", f"{theirs:.1f} CPU s", f"opdoc is {theirs / ours:.1f}× as fast")
    shutil.rmtree(scratch / "mkdocs" / "stock", ignore_errors=True)


def measure_scale(scratch: Path) -> None:
    catalog = gather(Request(run_examples=False)).catalog
    costs = []
    for copies in (1, 10):
        ops = tuple(
            replace(op, name=op.name + (f"Copy{n}" if n else "")) for n in range(copies) for op in catalog.ops
        )
        (scratch / "scaled.json").write_bytes(formats.encode(Catalog(catalog.source, ops), "json"))
        costs.append(
            run(scratch, "opdoc", "build", scratch / "scaled.json", "-o", scratch / f"scaled-{copies}")
        )
    one, ten = costs
    ratios = f"{ten.seconds / one.seconds:.1f}× the time, {ten.megabytes / one.megabytes:.1f}× the memory"
    report("`build` of ten times the ops", f"{ten.seconds:.0f} s, {ten.megabytes:.0f} MB", ratios)
