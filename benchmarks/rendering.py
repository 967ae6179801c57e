"""Rendering against MkDocs as it is usually used, and at ten times the size."""

import json
import shutil
import statistics
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from benchmarks.measure import report, run
from opdoc.catalog import formats
from opdoc.plugin.gather import Request, gather
from opdoc.render.site import urls
from opdoc.render.site.site import Subject
from opdoc.schema.ops import Catalog, Op
from opdoc.signature import native


def _markdown(op: Op) -> Iterator[str]:
    """One plain page: the signature, the prose and three tables."""
    yield from (f"# {op.name}", "", op.summary, "", f"`{native.signature(op).text}`", "", op.description)
    for title, parts in (("Inputs", op.inputs), ("Attributes", op.attrs), ("Outputs", op.outputs)):
        yield from ("", f"## {title}", "", "| Name | Type | Description |", "| - | - | - |")
        for part in parts:
            yield f"| `{part.name}` | `{native.type_text(part)}` | {' '.join(part.description.split())} |"


def write_project(folder: Path, subject: Subject) -> None:
    """`stock.yml` has every page in the navigation. `tuned.yml` keeps the ops out of it."""
    (folder / "docs" / "ops").mkdir(parents=True)
    (folder / "docs" / "index.md").write_text("# Ops")
    for name, stem in urls.file_names(subject.catalog.by_name).items():
        lines = _markdown(subject.catalog.by_name[name])
        (folder / "docs" / "ops" / f"{stem}.md").write_text("\n".join(lines), "utf-8")
    stock = {"site_name": "Ops", "theme": {"name": "material", "font": False}, "use_directory_urls": False}
    (folder / "stock.yml").write_text(json.dumps(stock | {"site_dir": "stock"}))
    (folder / "tuned.yml").write_text(
        json.dumps(stock | {"site_dir": "tuned", "nav": ["index.md"], "not_in_nav": "ops/*"})
    )


def _rendering_afresh(scratch: Path, build: tuple[str, str, str, str, Path]) -> float:
    for kept in scratch.glob("cache/entries/*/sites"):
        shutil.rmtree(kept)
    return run(scratch, *build).cpu_seconds


def measure(scratch: Path, with_stock: bool) -> None:
    write_project(scratch / "mkdocs", gather(Request(run_examples=False)))
    build = ("opdoc", "build", "--no-examples", "-o", scratch / "plain")
    run(scratch, *build)
    ours = run(scratch, *build, repeat=3).cpu_seconds
    report("warm `build --no-examples`", f"{ours:.1f} CPU s")
    afresh = statistics.median(_rendering_afresh(scratch, build) for _ in range(3))
    report("the same, rendering every page afresh", f"{afresh:.1f} CPU s")
    bare = run(
        scratch, "benchmarks.without_mkdocs", scratch / "bare", scratch / "plain", repeat=3
    ).cpu_seconds
    report("without MkDocs", f"{bare:.1f} CPU s", f"afresh, opdoc takes {afresh / bare:.1f}× as long")
    for name in ("tuned", "stock")[: 1 + with_stock]:
        theirs = run(scratch, "mkdocs", "build", "-f", scratch / "mkdocs" / f"{name}.yml").cpu_seconds
        report(
            f"{name} MkDocs",
            f"{theirs:.1f} CPU s",
            f"opdoc is {theirs / ours:.1f}× as fast, and {theirs / afresh:.1f}× afresh",
        )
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
