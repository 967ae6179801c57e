"""A model against one TensorFlow, and against every bundled release."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from opdoc.catalog import releases
from opdoc.models import usage
from opdoc.models.problems import Trial, by_release, problems
from opdoc.models.reading import Graph, Model
from opdoc.models.usage import Use
from opdoc.schema.devices import CPU, GPU, DeviceType
from opdoc.schema.findings import Caveat, Finding, Problem, Verdict
from opdoc.schema.ops import Catalog


def check_model(model: Model, target: Catalog, device: DeviceType = CPU) -> Verdict:
    graphs = _for_device(model.graphs, device)
    uses = usage.uses(graphs, target)
    custom = {use.op for use in uses if use.op in target.by_name and target.by_name[use.op].library}
    elsewhere = {use: by_release(use, device) for use in uses if use.op not in custom}
    causes: dict[tuple[str, Problem], list[Use]] = defaultdict(list)
    for use in uses:
        for problem in problems(Trial(use, target.by_name.get(use.op), target.source, device)):
            causes[use.op, problem].append(use)
    findings = [
        Finding(
            op,
            problem,
            tuple(node for use in affected for node in uses[use]),
            () if op in custom else _without(problem, [elsewhere[use] for use in affected]),
        )
        for (op, problem), affected in causes.items()
    ]
    counts: Counter[str] = Counter()
    for use, names in uses.items():
        counts[use.op] += len(names)
    caveats: dict[Caveat, object] = {
        "no-kernels": all(op.kernels is None for op in target.ops),
        "no-gpu-build": device == GPU and target.source.flavour == "cpu",
        "custom-ops": custom,
        "other-graphs": len(graphs) < len(model.graphs),
        "no-versions": not all(graph.graph_def.HasField("versions") for graph in graphs),
    }
    return Verdict(
        model.kind,
        target.source,
        device,
        findings,
        _without(Problem(), elsewhere.values()),
        dict(sorted((+counts).items())),
        [caveat for caveat, applies in caveats.items() if applies],
    )


def _for_device(graphs: list[Graph], device: DeviceType) -> list[Graph]:
    """A SavedModel may hold a graph for each kind of device, and only one is loaded."""
    others = {kind.lower() for kind in (DeviceType.TPU, GPU) if kind != device}
    return [graph for graph in graphs if not others.intersection(graph.tags)] or graphs


def _without(problem: Problem, uses: Iterable[dict[str, list[Problem]]]) -> tuple[str, ...]:
    """The releases in which nothing breaks, and in which a warning does not apply either."""
    warning = problem.rule if problem.severity == "warning" else None
    barred = {
        release
        for found in uses
        for release, others in found.items()
        if any(other.severity == "breaking" or other.rule == warning for other in others)
    }
    return tuple(release for release in releases.sources() if release not in barred)
