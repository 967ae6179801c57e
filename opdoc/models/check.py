"""A model against one TensorFlow, and against every bundled release."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec import Struct

from opdoc.catalog import releases
from opdoc.models import advice, usage
from opdoc.models.problems import Habits, Problem, definition_with, problems
from opdoc.models.reading import Graph, Model
from opdoc.models.usage import Use
from opdoc.schema import kernels
from opdoc.schema.ops import Catalog, Source
from opdoc.schema.rules import SEVERITIES, Severity


class Finding(Struct, frozen=True):
    """One cause. `releases` are those in which these nodes have no such problem."""

    op: str
    rule: str
    severity: Severity
    message: str
    nodes: tuple[str, ...]
    releases: tuple[str, ...]


class Verdict(Struct, frozen=True):
    kind: str
    against: Source
    device: str
    findings: tuple[Finding, ...]
    compatible_releases: tuple[str, ...]
    ops: dict[str, int]
    notes: tuple[str, ...]


def check_model(model: Model, target: Catalog, device: str = "CPU") -> Verdict:
    graphs = _for_device(model.graphs, device)
    uses = usage.uses(graphs, target)
    custom = {use.op for use in uses if use.op in target.by_name and target.by_name[use.op].library}
    elsewhere = {use: _by_release(use, device) for use in uses if use.op not in custom}
    causes: dict[tuple[str, Problem], list[Use]] = defaultdict(list)
    for use in uses:
        for problem in problems(use, target.by_name.get(use.op), Habits.of(target.source.release), device):
            causes[use.op, problem].append(use)

    findings = list(_version_findings(graphs, target.source))
    for (op, problem), affected in causes.items():
        working = tuple(
            release
            for release in releases.sources()
            if op not in custom and not any(_stands(problem, elsewhere[use][release]) for use in affected)
        )
        message = f"{op}: {target.source.name} {problem.words}. {_way_out(op, problem, working, target)}"
        nodes = tuple(node for use in affected for node in uses[use])
        findings.append(Finding(op, problem.rule, problem.severity, message.strip(), nodes, working))
    findings.sort(key=lambda finding: (SEVERITIES.index(finding.severity), finding.op, finding.message))

    compatible = tuple(
        release
        for release, source in releases.sources().items()
        if _can_consume(graphs, source)
        and not any(
            problem.severity == "breaking" for found in elsewhere.values() for problem in found[release]
        )
    )
    counts: Counter[str] = Counter()
    for use, names in uses.items():
        counts[use.op] += len(names)
    notes = tuple(_notes(model, graphs, target, custom, device))
    return Verdict(
        model.kind, target.source, device, tuple(findings), compatible, dict(sorted(counts.items())), notes
    )


def _for_device(graphs: list[Graph], device: str) -> list[Graph]:
    """A SavedModel may hold a graph for each kind of device, and only one is loaded."""
    others = {"tpu", "gpu"} - {device.lower()}
    return [graph for graph in graphs if not others.intersection(graph.tags)] or graphs


def _by_release(use: Use, device: str) -> dict[str, list[Problem]]:
    found = dict.fromkeys(releases.sources(), problems(use, None, Habits.of(None), device))
    for revision in releases.revisions(use.op):
        by_habits: dict[Habits, list[Problem]] = {}
        for release in revision.releases:
            if (habits := Habits.of(release)) not in by_habits:
                by_habits[habits] = problems(use, revision.op, habits, device)
            found[release] = by_habits[habits]
    return found


def _stands(problem: Problem, others: list[Problem]) -> bool:
    return any(other.severity == "breaking" or other.rule == problem.rule for other in others)


def _can_consume(graphs: list[Graph], source: Source) -> bool:
    version = source.graph_version
    wanted = [graph.graph_def.versions for graph in graphs]
    return version is None or all(
        v.min_consumer <= version and version not in v.bad_consumers for v in wanted
    )


def _version_findings(graphs: list[Graph], source: Source) -> Iterator[Finding]:
    if not _can_consume(graphs, source):
        working = tuple(
            release for release, other in releases.sources().items() if _can_consume(graphs, other)
        )
        message = (
            f"The graph refuses to load in GraphDef version {source.graph_version}, that of {source.name}."
        )
        yield Finding("", "graph-version", "breaking", f"{message} {advice.works_in(working)}", (), working)


def _way_out(name: str, problem: Problem, working: tuple[str, ...], target: Catalog) -> str:
    op = target.by_name.get(name)
    match problem.rule:
        case "python-callback":
            return advice.NO_PYTHON
        case "unknown-op":
            narrower = bool(working) and list(working) != list(releases.by_release(name))
            return (
                advice.for_missing_op(name, target.by_name)
                + f" {advice.works_in(working, 'As used here, it')}" * narrower
            )
        case "deprecated-op" if op and op.deprecation:
            return op.deprecation.explanation.rstrip(".") + "." * bool(op.deprecation.explanation)
        case "unknown-attr" if problem.subject.endswith("at its default"):
            unstripped = advice.works_in(working, "As it is, it")
            return f"It has its default value, so {advice.STRIP_DEFAULTS}. {unstripped}"
        case "unknown-attr" if not definition_with(name, problem.subject):
            return "No bundled release has that attr."
        case "no-kernel" if op and not problem.subject:
            served = ", ".join(kernels.devices(op)) or "no device"
            return f"It has kernels on {served}. {advice.works_in(working)}"
        case "no-kernel" | "dtype-not-allowed":
            return f"{advice.works_in(working)} `opdoc show {name}` lists what has a kernel."
    return advice.works_in(working)


def _notes(
    model: Model, graphs: list[Graph], target: Catalog, custom: set[str], device: str
) -> Iterator[str]:
    if all(op.kernels is None for op in target.ops):
        yield f"{target.source.name} holds definitions only, so kernels were not checked against it."
    if device == "GPU" and target.source.flavour == "cpu":
        yield f"{target.source.name} is a build without GPU support."
    if custom:
        yield f"The list of releases assumes that each can load {', '.join(target.source.libraries)}."
    if len(graphs) < len(model.graphs):
        yield "Graphs that are tagged for another kind of device were left out."
    if not all(graph.graph_def.HasField("versions") for graph in graphs):
        yield "The graph does not end in a version record: it is very old, was made by hand, or is cut short."
