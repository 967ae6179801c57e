"""The words for what `explain` found: the cause, then what to do."""

from opdoc.catalog import releases
from opdoc.catalog.ability import can_run, devices_for
from opdoc.catalog.relatives import resource_form
from opdoc.models.problems import PYTHON_CALLBACKS
from opdoc.render.wording import advice
from opdoc.render.wording.phrases import sentences
from opdoc.schema.answers import Diagnosis
from opdoc.schema.findings import Explanation
from opdoc.schema.ops import Op
from opdoc.signature.native import value_text

_THERE = "in the TensorFlow that raised this"


def diagnosis(found: Explanation) -> Diagnosis:
    return Diagnosis(found.op, found.cause, message(found), found.releases)


def message(found: Explanation) -> str:
    name = found.op
    if name is None:
        about = ", ".join(f"{attr} = {value}" if value else attr for attr, value in found.settings)
        kind = f"{found.cause} error about {about}" if about else f"{found.cause} error"
        return f"This is a {kind}, but the text does not name the op. If you know it, try `opdoc history OP`."
    if name in PYTHON_CALLBACKS and found.cause in ("python-callback", "unknown-op", "no-kernel"):
        return f"{name} runs only in the Python process that made the model. {advice.NO_PYTHON}"
    if found.cause == "unknown-op":
        if found.library:
            return f"{name} is a custom op that {found.library} registers. Load that before the model."
        return (
            f"The TensorFlow that raised this has no op {name}. "
            f"{advice.whereabouts(name)} {advice.for_missing_op(name)}"
        )
    if not (forms := releases.by_release(name)):
        return f"This is a {found.cause} error for {name}, which no bundled release has."
    return _BY_CAUSE[found.cause](found, next(reversed(forms.values())))


def _missing_attr(found: Explanation, op: Op) -> str:
    return (
        f"The node lacks the attr {found.settings[0][0]}, which {op.name} needs {_THERE}. "
        f"{advice.works_in(found.releases, 'Leaving it out')} Or export the model again with that attr."
    )


def _unknown_attr(found: Explanation, op: Op) -> str:
    name = found.settings[0][0]
    cause = f"The model sets the attr {name}, which {op.name} lacks {_THERE}."
    known = releases.definition_with(op.name, name)
    if not known or not (attr := known.attr(name)):
        return f"{cause} No bundled release has that attr, so a newer or modified TensorFlow made the model."
    text = f"{cause} It exists in {releases.spans(found.releases)}: use such a release."
    if attr.default is None:
        return text
    return (
        f"{text} If it has its default value, {value_text(attr.default, attr.type)}, {advice.STRIP_DEFAULTS}."
    )


def _unserved(found: Explanation, op: Op) -> str:
    subject = " with ".join(f"{attr} = {value}" for attr, value in found.settings)
    if found.cause in ("dtype-not-allowed", "attr-value"):
        cause = f"{op.name} does not allow {subject} {_THERE}."
    else:
        cause = (
            f"{op.name} has no {found.device} {f'kernel for {subject}' if subject else 'kernel'} {_THERE}."
        )
    where = advice.works_in(found.releases)
    if not subject and found.releases and found.cause == "no-kernel":
        where = f"It has one for some dtypes in {releases.spans(found.releases)}."
    elif subject and found.allowed and found.allowed != found.releases:
        allowed = releases.spans(found.allowed)
        where = f"The definition allows it in {allowed}, but it also needs a {found.device} kernel. {where}"
    return sentences(cause, where, _instead(found, op))


def _instead(found: Explanation, op: Op) -> str:
    if found.cause == "no-xla-kernel":
        return "Move the op out of the function that has jit_compile=True, or turn that off."
    if found.cause == "attr-value":
        return ""
    if ability := can_run(op, found.device or ""):
        return (
            ability.offer and f"In its newest release, these have a {found.device} kernel: {ability.offer}."
        )
    if devices := devices_for(op):
        return f"Its newest release has kernels on {', '.join(devices)}."
    return "Its newest release has no kernel."


def _deprecated(found: Explanation, op: Op) -> str:
    if not op.deprecation:
        return f"{op.name} is deprecated {_THERE}. {advice.works_in(found.releases)}"
    return sentences(
        f"{op.name} was removed at GraphDef version {op.deprecation.version}. Graphs that were written "
        f"before that still run it, but no new graph can use it. {op.deprecation.explanation.rstrip('.')}.",
        advice.works_in(found.releases) if found.releases else "",
    )


def _no_gradient(found: Explanation, op: Op) -> str:
    where = (
        f"It has one in {releases.spans(found.releases)}."
        if found.releases
        else "No bundled release has one."
    )
    return (
        f"{op.name} has no gradient registered {_THERE}. {where} "
        "Give it one with tf.custom_gradient, or keep it out of the gradient with tf.stop_gradient."
    )


def _needs_graph(found: Explanation, op: Op) -> str:
    other = resource_form(op.name, releases.op_names())
    instead = f"Use {other}, its form for resource variables" if other else "Use its form for resources"
    return (
        f"{op.name} works on refs, which exist only in a graph. {instead}, "
        "or run it in a tf.compat.v1.Session."
    )


_BY_CAUSE = {
    **dict.fromkeys(("dtype-not-allowed", "attr-value", "no-kernel", "no-xla-kernel"), _unserved),
    "missing-attr": _missing_attr,
    "unknown-attr": _unknown_attr,
    "deprecated-op": _deprecated,
    "no-gradient": _no_gradient,
    "ref-op-eager": _needs_graph,
}
