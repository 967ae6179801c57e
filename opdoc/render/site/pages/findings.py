"""Which ops have a verified example, and where TensorFlow contradicts itself."""

from collections import Counter, defaultdict
from functools import partial

from opdoc.catalog.ability import can_run
from opdoc.render.site.site import Files, Page, Site
from opdoc.schema import kernels
from opdoc.schema.devices import CPU, GPU, Device
from opdoc.schema.examples import Discrepancy
from opdoc.schema.ops import Op
from opdoc.signature.combinations import listing


def files(site: Site) -> Files:
    yield "coverage.html", partial(_coverage, site)
    yield "discrepancies.html", partial(_discrepancies, site)


def _coverage(site: Site) -> Page:
    examples = site.subject.examples
    best = {op.name: examples[op.name][0] for op in site.public_ops if op.name in examples}
    categories: dict[str, Counter[str]] = defaultdict(Counter)
    skipped: dict[str, list[Op]] = defaultdict(list)
    for name, example in best.items():
        op = site.catalog.by_name[name]
        categories[op.category].update([example.status, *example.checks])
        if example.status == "skipped":
            skipped[example.reason or ""].append(op)
    every = [example for results in examples.values() for example in results]
    return site.page(
        "coverage.html",
        "Example coverage",
        total=sum(categories.values(), Counter[str]()),
        categories=sorted((site.topics[name].title, name, counts) for name, counts in categories.items()),
        devices=Counter(example.device for example in every if example.status == "verified"),
        on_gpu=any(Device.parse(e.device).kind == GPU and e.status == "verified" for e in every),
        failed=[example for example in every if example.status == "failed"],
        skipped=sorted(skipped.items(), key=lambda entry: (-len(entry[1]), entry[0])),
    )


def _discrepancies(site: Site) -> Page:
    """The registry alone shows two of the kinds. Examples add their snippets, and the other two."""
    found: dict[str, list[tuple[Op, Discrepancy]]] = defaultdict(list)
    for op in site.public_ops:
        shown = [
            fault for example in site.subject.examples.get(op.name, ()) for fault in example.discrepancies
        ]
        stated = [
            Discrepancy("no-kernel", listing(can_run(op, CPU).unserved), "", ""),
            Discrepancy("forbidden-kernel", listing(kernels.forbidden(op)), "", ""),
        ]
        kinds = {fault.kind for fault in shown}
        for fault in shown + [fault for fault in stated if fault.message and fault.kind not in kinds]:
            found[fault.kind].append((op, fault))
    return site.page("discrepancies.html", "Discrepancies", found=found)
