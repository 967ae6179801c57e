"""The words for what `check` found."""

from typing import Any

from opdoc.catalog import releases
from opdoc.catalog.ability import devices_for
from opdoc.render.wording import advice
from opdoc.render.wording.phrases import sentences
from opdoc.schema import dtypes
from opdoc.schema.findings import Finding, Problem, Verdict
from opdoc.schema.ops import Attr, Catalog, Op, items
from opdoc.schema.rules import SEVERITIES
from opdoc.signature.combinations import settings
from opdoc.signature.native import minimum_text, value_text

_CAVEATS = {
    "no-kernels": "{name} holds definitions only, so kernels were not checked against it.",
    "no-gpu-build": "{name} is a build without GPU support.",
    "custom-ops": "The list of releases assumes that each can load {libraries}.",
    "other-graphs": "Graphs that are tagged for another kind of device were left out.",
    "no-versions": (
        "The graph does not end in a version record: it is very old, was made by hand, or is cut short."
    ),
}
_UNKNOWN_ATTR = {
    "refused": ", and refuses to load the node",
    "mistyped": ", and without it gets the node's types wrong",
    "ignored": " and ignores it, so it may compute something else",
}
_NO_KERNEL = {
    "": "",
    "pinned": ", where the node is pinned; it needs soft placement",
    "falls-back": ", so the node runs on the CPU",
    "only-when-loaded": ", which stops tf.saved_model.load but not a Session",
}


def _objection(problem: Problem, op: Op | None) -> str:
    """What follows the TensorFlow's name."""
    attr = (op and op.attr(problem.attr)) or Attr("", "")
    match problem.rule, problem.how:
        case "python-callback", _:
            return "cannot run it, since it calls back into the Python process that made the model"
        case "unknown-op", _:
            return "has no such op"
        case "missing-attr", _:
            return f"needs the attr {attr.name}, which the node lacks"
        case _, "wrong-type":
            return f"needs {attr.name} to be of type {attr.type}"
        case _, "below-minimum":
            return f"needs {attr.name} to be {minimum_text(attr)}"
        case _, "unknown-dtype":
            return f"has no dtype {problem.value}"
        case "attr-value" | "dtype-not-allowed", _:
            return f"does not allow {attr.name} = {value_text(problem.value or '', attr.type)}"
        case "unknown-attr", "ignored" if problem.at_default:
            return f"does not know the attr {problem.attr} and ignores it, which at its default is harmless"
        case "unknown-attr", how:
            return f"does not know the attr {problem.attr}{_UNKNOWN_ATTR[how]}"
        case "no-kernel", "refused":
            return f"has a {problem.device} kernel, but that refuses {settings(dict(problem.settings))}"
        case "deprecated-op", _ if op and op.deprecation:
            return f"removed it at GraphDef version {op.deprecation.version}; the graph's is {problem.value}"
    return (
        f"has no {problem.device} kernel for "
        f"{settings(dict(problem.settings)) or 'it'}{_NO_KERNEL[problem.how]}"
    )


def _elsewhere(finding: Finding, subject: str = "It") -> str:
    if finding.severity == "breaking":
        return advice.works_in(finding.releases, subject)
    span = releases.spans(finding.releases) or "no bundled release"
    if finding.problem.rule == "no-kernel":
        return f"It has such a kernel in {span}."
    return f"The attr is known in {span}."


def _way_out(finding: Finding, target: Catalog) -> str:
    name, problem, op = finding.op, finding.problem, target.by_name.get(finding.op)
    match problem.rule:
        case "python-callback":
            return advice.NO_PYTHON
        case "unknown-op" if finding.releases and finding.releases != tuple(releases.by_release(name)):
            return f"{advice.for_missing_op(name, target.by_name)} {_elsewhere(finding, 'As used here, it')}"
        case "unknown-op":
            return advice.for_missing_op(name, target.by_name)
        case "deprecated-op" if op and op.deprecation:
            return f"{op.deprecation.explanation.rstrip('.')}." if op.deprecation.explanation else ""
        case "unknown-attr" if problem.at_default:
            return (
                f"It has its default value, so {advice.STRIP_DEFAULTS}. {_elsewhere(finding, 'As it is, it')}"
            )
        case "unknown-attr" if not releases.definition_with(name, problem.attr or ""):
            return "No bundled release has that attr."
        case "no-kernel" if op and not problem.settings and not problem.how:
            return f"It has kernels on {', '.join(devices_for(op)) or 'no device'}. {_elsewhere(finding)}"
        case "no-kernel" | "dtype-not-allowed":
            return f"{_elsewhere(finding)} `opdoc show {name}` lists what has a kernel."
    return _elsewhere(finding)


def _message(finding: Finding, target: Catalog) -> str:
    name = target.source.name
    if finding.problem.rule == "graph-version":
        cause = f"The graph refuses to load in GraphDef version {finding.problem.value}, that of {name}."
    else:
        cause = f"{finding.op}: {name} {_objection(finding.problem, target.by_name.get(finding.op))}."
    return sentences(cause, _way_out(finding, target))


def _document(finding: Finding, target: Catalog) -> dict[str, Any]:
    problem = finding.problem
    attr, value = problem.settings[0] if problem.settings else (problem.attr, problem.value)
    return {
        "op": finding.op,
        "rule": problem.rule,
        "severity": finding.severity,
        "message": _message(finding, target),
        "attr": attr,
        "value": value if attr else None,
        "dtypes": dtypes.ordered(
            item for _, v in problem.settings for item in items(v) if item in dtypes.ALL
        ),
        "device": problem.device,
        "nodes": finding.nodes,
        "releases": finding.releases,
    }


def verdict_document(verdict: Verdict, target: Catalog) -> dict[str, Any]:
    findings = [_document(finding, target) for finding in verdict.findings]
    names = {"name": target.source.name, "libraries": ", ".join(target.source.libraries)}
    return {
        "kind": verdict.kind,
        "against": verdict.against,
        "device": verdict.device,
        "findings": sorted(findings, key=lambda f: (SEVERITIES.index(f["severity"]), f["op"], f["message"])),
        "compatible_releases": verdict.compatible_releases,
        "ops": verdict.ops,
        "notes": [_CAVEATS[caveat].format(**names) for caveat in verdict.caveats],
    }
