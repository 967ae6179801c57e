"""The causes that `explain` knows: for each, the releases in which the failing thing works."""

from collections.abc import Iterator

from opdoc.catalog import releases
from opdoc.models import problems
from opdoc.models.explain import symptoms
from opdoc.models.traits import Traits
from opdoc.models.usage import ANYONE, PLACING, NodeAttr, Place, Reach, Use
from opdoc.schema import dtypes
from opdoc.schema.devices import COMPILED, CPU, GPU, GPUS
from opdoc.schema.findings import Explanation
from opdoc.schema.ops import Catalog
from opdoc.schema.rules import RuleSet

_MAX_DIAGNOSES = 200
cause = RuleSet[Explanation]("error")


def explain(log: str, custom: Catalog | None = None) -> list[Explanation]:
    """`custom` is a catalog with libraries loaded, which may hold an op that no release does."""
    by_id = {each.id: each for each in cause}
    found: list[Explanation] = []
    for symptom in symptoms.find(log)[:_MAX_DIAGNOSES]:
        own = custom.by_name.get(symptom.op or "") if custom else None
        seen = Explanation(
            symptom.op, symptom.cause, (), symptom.attrs, symptom.device, library=own.library if own else None
        )
        found += (
            by_id[symptom.cause].find(seen, symptom.op) if releases.revisions(symptom.op or "") else [seen]
        )
    return list(dict.fromkeys(found))


@cause("unknown-op", "breaking")
def unknown_op(seen: Explanation, name: str) -> Iterator[Explanation]:
    """The TensorFlow has no such op."""
    yield seen._replace(
        releases=() if name in problems.PYTHON_CALLBACKS else tuple(releases.by_release(name))
    )


@cause("unknown-attr", "breaking")
def unknown_attr(seen: Explanation, name: str) -> Iterator[Explanation]:
    """The model sets an attr that the op lacks there."""
    attr = seen.settings[0][0]
    yield seen._replace(releases=releases.releases_where(name, lambda op: op.attr(attr) is not None))


@cause("missing-attr", "breaking")
def missing_attr(seen: Explanation, name: str) -> Iterator[Explanation]:
    """The node lacks an attr that the op needs there."""
    wanted = seen.settings[0][0]
    optional = releases.releases_where(
        name, lambda op: all(a.name != wanted or a.default is not None for a in op.attrs)
    )
    yield seen._replace(releases=optional)


def _as_check_would(seen: Explanation, name: str) -> Iterator[Explanation]:
    """Judge a node that has these attrs. One at its default is left out, as a SavedModel leaves it out."""
    forms = [revision.op for revision in releases.revisions(name)]
    by_input = {forms[-1].python_name(arg.name): arg.type_attr for arg in forms[-1].inputs}
    attrs = {by_input.get(attr) or attr: value for attr, value in seen.settings}
    if seen.cause in ("no-kernel", "no-xla-kernel"):
        constrained = {key for op in forms for kernel in op.kernels or () for key in kernel.constraints}
        attrs = {key: value for key, value in attrs.items() if key in constrained or value in dtypes.ALL}
    defaults = {attr.name: attr.default for attr in forms[-1].attrs}
    given = {
        attr.name: NodeAttr("") for op in forms for attr in op.attrs if all(o.attr(attr.name) for o in forms)
    }
    given |= {
        key: NodeAttr("", value) for key, value in attrs.items() if key in given or value != defaults.get(key)
    }
    use = Use(
        name,
        tuple(given.items()),
        Place(frozenset([Reach(ANYONE, seen.device in COMPILED), Reach(PLACING, seen.device in COMPILED)])),
    )
    objections = {
        release: {p.rule for p in found if p.rule != "missing-attr" and p.how != "ignored"}
        for release, found in problems.by_release(use, Traits(), GPU if seen.device in GPUS else CPU).items()
    }
    yield seen._replace(
        settings=tuple(attrs.items()),
        releases=tuple(release for release, rules in objections.items() if not rules),
        allowed=tuple(release for release, rules in objections.items() if rules <= {"no-kernel"}),
    )


@cause("dtype-not-allowed", "breaking")
def dtype_not_allowed(seen: Explanation, name: str) -> Iterator[Explanation]:
    """The definition does not allow the dtype."""
    return _as_check_would(seen, name)


@cause("attr-value", "breaking")
def attr_value(seen: Explanation, name: str) -> Iterator[Explanation]:
    """The definition does not list the attr's value."""
    return _as_check_would(seen, name)


@cause("no-kernel", "breaking")
def no_kernel(seen: Explanation, name: str) -> Iterator[Explanation]:
    """No kernel on the device serves the node's attrs."""
    return _as_check_would(seen, name)


@cause("no-xla-kernel", "breaking")
def no_xla_kernel(seen: Explanation, name: str) -> Iterator[Explanation]:
    """XLA cannot compile the op."""
    return _as_check_would(seen, name)


@cause("deprecated-op", "breaking")
def deprecated_op(seen: Explanation, name: str) -> Iterator[Explanation]:
    """No new graph can use the op."""
    yield seen._replace(releases=releases.releases_where(name, lambda op: op.deprecation is None))


@cause("no-gradient", "breaking")
def no_gradient(seen: Explanation, name: str) -> Iterator[Explanation]:
    """No gradient is registered for the op."""
    yield seen._replace(releases=releases.releases_where(name, lambda op: op.gradient == "registered"))


@cause("ref-op-eager", "breaking")
def ref_op_eager(seen: Explanation, name: str) -> Iterator[Explanation]:
    """The op works on refs, which exist only in a graph."""
    yield seen


@cause("python-callback", "breaking")
def python_callback(seen: Explanation, name: str) -> Iterator[Explanation]:
    """The op calls into a Python process that is not there."""
    yield seen
