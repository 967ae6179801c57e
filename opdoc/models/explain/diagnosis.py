"""For each error that a log holds: its cause, the releases in which that works, and what to do."""

from msgspec import Struct

from opdoc.catalog import releases
from opdoc.catalog.relatives import Families
from opdoc.catalog.releases import releases_where
from opdoc.models import advice
from opdoc.models.explain import symptoms
from opdoc.models.explain.symptoms import Symptom
from opdoc.models.problems import PYTHON_CALLBACKS, definition_with
from opdoc.schema import dtypes, kernels
from opdoc.schema.ops import Catalog, Op, Value
from opdoc.signature.native import value_text

_MAX_DIAGNOSES = 200
_THERE = "in the TensorFlow that raised this"


class Diagnosis(Struct, frozen=True):
    """`releases` are those in which the failing thing works. `op` is `None` if the text does not name it."""

    op: str | None
    cause: str
    message: str
    releases: tuple[str, ...]


def explain(log: str, custom: Catalog | None = None) -> list[Diagnosis]:
    """`custom` is a catalog with libraries loaded, which may hold an op that no release does."""
    found = []
    for symptom in symptoms.find(log)[:_MAX_DIAGNOSES]:
        message, working = _diagnose(symptom, custom)
        found.append(Diagnosis(symptom.op, symptom.cause, message, tuple(working)))
    return list(dict.fromkeys(found))


def _diagnose(symptom: Symptom, custom: Catalog | None) -> tuple[str, list[str]]:
    name = symptom.op
    if name is None:
        about = "".join(f" about {attr}" + f" = {value}" * bool(value) for attr, value in symptom.attrs)
        return (
            f"This is a {symptom.cause} error{about}, but the text does not name the op. "
            "If you know it, try `opdoc history OP`.",
            [],
        )
    if symptom.cause == "python-callback" or (
        name in PYTHON_CALLBACKS and symptom.cause in ("unknown-op", "no-kernel")
    ):
        return (
            f"{name} runs only in the Python process that made the model. {advice.NO_PYTHON}",
            [],
        )
    ops = releases.by_release(name)
    if (
        not ops
        and custom
        and (own := custom.by_name.get(name))
        and own.library
        and symptom.cause == "unknown-op"
    ):
        return f"{name} is a custom op that {own.library} registers. Load that before the model.", []
    if symptom.cause == "unknown-op":
        return f"The TensorFlow that raised this has no op {name}. {advice.for_missing_op(name)}", list(ops)
    if not ops:
        return (
            f"This is a {symptom.cause} error for {name}, which no bundled release has.",
            [],
        )
    newest = next(reversed(ops.values()))
    match symptom.cause:
        case "unknown-attr" | "missing-attr":
            return _attr(name, symptom.attrs[0][0], symptom.cause == "missing-attr")
        case "dtype-not-allowed" | "attr-value" | "no-kernel" | "no-xla-kernel":
            return _support(newest, symptom)
        case "deprecated-op":
            return _deprecated(newest)
        case "no-gradient":
            return _gradient(name)
    return _needs_graph(name), []


def _attr(name: str, attr_name: str, missing: bool) -> tuple[str, list[str]]:
    if missing:
        working = releases_where(
            name, lambda op: (attr := op.attr(attr_name)) is None or attr.default is not None
        )
        cause = f"The node lacks the attr {attr_name}, which {name} needs {_THERE}."
        return (
            f"{cause} {advice.works_in(working, 'Leaving it out')} Or export the model again with that attr.",
            working,
        )
    working = releases_where(name, lambda op: op.attr(attr_name) is not None)
    cause = f"The model sets the attr {attr_name}, which {name} lacks {_THERE}."
    known = definition_with(name, attr_name)
    if not known or not (attr := known.attr(attr_name)):
        return (
            f"{cause} No bundled release has that attr, so a newer or modified TensorFlow made the model.",
            [],
        )
    message = f"{cause} It exists in {releases.spans(working)}: use such a release."
    if attr.default is not None:
        message += (
            f" If it has its default value, {value_text(attr.default, attr.type)}, {advice.STRIP_DEFAULTS}."
        )
    return message, working


def _support(newest: Op, symptom: Symptom) -> tuple[str, list[str]]:
    name, device = newest.name, symptom.device
    by_input = {newest.python_name(arg.name): arg.type_attr for arg in newest.inputs if arg.type_attr}
    attrs: dict[str, Value] = {by_input.get(attr) or attr: value for attr, value in symptom.attrs}
    if symptom.cause in ("no-kernel", "no-xla-kernel"):
        revisions = releases.revisions(name)
        constrained = {
            key for each in revisions for kernel in each.op.kernels or () for key in kernel.constraints
        }
        attrs = {key: value for key, value in attrs.items() if key in constrained or value in dtypes.ALL}

    def allows(op: Op) -> bool:
        limits = {attr.name: attr.allowed for attr in op.attrs}
        defaults = {attr.name: attr.default for attr in newest.attrs}
        return all(
            (limits[attr] is None or value in (limits[attr] or ()))
            if attr in limits
            else value == defaults.get(attr)
            for attr, value in attrs.items()
        )

    allowed = releases_where(name, allows)
    working = releases_where(name, lambda op: allows(op) and kernels.has_kernel(op, device, attrs))
    subject = " with ".join(f"{attr} = {value}" for attr, value in attrs.items())
    if symptom.cause in ("no-kernel", "no-xla-kernel"):
        message = f"{name} has no {device} kernel{f' for {subject}' * bool(subject)} {_THERE}."
    else:
        message = f"{name} does not allow {subject} {_THERE}."
    if not subject and working and symptom.cause == "no-kernel":
        return (
            f"{message} It has one for some dtypes in {releases.spans(working)}. {_instead(newest, symptom)}",
            working,
        )
    if subject and allowed and allowed != working:
        message += (
            f" The definition allows it in {releases.spans(allowed)}, but it also needs a {device} kernel."
        )
    return f"{message} {advice.works_in(working)} {_instead(newest, symptom)}".strip(), working


def _instead(op: Op, symptom: Symptom) -> str:
    if symptom.cause == "no-xla-kernel":
        return "Move the op out of the function that has jit_compile=True, or turn that off."
    if symptom.cause == "attr-value":
        return ""
    found = kernels.boxes(op, symptom.device)
    if not found:
        devices = kernels.devices(op)
        return (
            f"Its newest release has kernels on {', '.join(devices)}."
            if devices
            else "Its newest release has no kernel."
        )
    served = kernels.offer(op, symptom.device)
    return f"In its newest release, these have a {symptom.device} kernel: {served}." * bool(served)


def _deprecated(op: Op) -> tuple[str, list[str]]:
    working = releases_where(op.name, lambda other: other.deprecation is None)
    if not op.deprecation:
        return (
            f"{op.name} is deprecated {_THERE}. {advice.works_in(working)}",
            working,
        )
    message = (
        f"{op.name} was removed at GraphDef version {op.deprecation.version}. Graphs that were written "
        f"before that still run it, but no new graph can use it. {op.deprecation.explanation.rstrip('.')}."
    )
    return message + f" {advice.works_in(working)}" * bool(working), working


def _gradient(name: str) -> tuple[str, list[str]]:
    working = releases_where(name, lambda op: op.gradient == "registered")
    where = f"It has one in {releases.spans(working)}." if working else "No bundled release has one."
    return (
        f"{name} has no gradient registered {_THERE}. {where} "
        "Give it one with tf.custom_gradient, or keep it out of the gradient with tf.stop_gradient."
    ), working


def _needs_graph(name: str) -> str:
    newest = releases.catalog(next(reversed(releases.by_release(name))))
    others = [other for how, other in Families(newest.ops).relatives(name) if how == "On resource variables"]
    instead = f"Use {others[0]}, its form for resource variables" if others else "Use its form for resources"
    return (
        f"{name} works on refs, which exist only in a graph. {instead}, or run it in a tf.compat.v1.Session."
    )
