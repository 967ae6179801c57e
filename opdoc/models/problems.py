"""What one TensorFlow has against one use of an op."""

from collections.abc import Iterator
from typing import NamedTuple

from opdoc.catalog import releases, values
from opdoc.models.usage import NodeAttr, Use
from opdoc.schema import dtypes, kernels
from opdoc.schema.ops import Attr, Op, Value
from opdoc.schema.rules import Severity
from opdoc.signature.native import minimum_text, value_text

PYTHON_CALLBACKS = ("PyFunc", "PyFuncStateless", "EagerPyFunc")
_REWRITTEN_IF_NOT_NESTED = ("AccumulateNV2",)


class Habits(NamedTuple):
    """What a release does, whatever the op. A source of unknown release is taken for a recent one."""

    ignores_unknown_attrs: bool
    lacking_dtypes: tuple[str, ...]

    @classmethod
    def of(cls, release: str | None) -> "Habits":
        return cls(release is None or releases.order(release) >= (2, 5), releases.lacking_dtypes(release))


class Problem(NamedTuple):
    """`subject` is the attr or the dtypes concerned. Equal problems are one cause."""

    rule: str
    severity: Severity
    subject: str
    words: str


def problems(use: Use, op: Op | None, habits: Habits, device: str) -> list[Problem]:
    """Each problem's `words` follow the release's name."""
    if use.op in PYTHON_CALLBACKS and use.mode not in ("never", "unused"):
        words = "cannot run it, since it calls back into the Python process that made the model"
        return [Problem("python-callback", "breaking", "", words)]
    if op is None:
        return [Problem("unknown-op", "breaking", "", "has no such op")]
    given = dict(use.attrs)
    found = [problem for attr in op.attrs for problem in _attr_problems(attr, given.get(attr.name))]
    found += [
        _unknown_attr(op, name, given, habits.ignores_unknown_attrs) for name in given if not op.attr(name)
    ]
    for attr in (attr for attr in op.attrs if attr.item_type == "type" and attr.allowed is None):
        value = given[attr.name].value if attr.name in given else None
        for dtype in set(value if isinstance(value, tuple) else [value]).intersection(habits.lacking_dtypes):
            found.append(
                Problem("dtype-not-allowed", "breaking", f"{attr.name} = {dtype}", f"has no dtype {dtype}")
            )
    if op.deprecation and use.producer >= op.deprecation.version and use.mode != "never":
        words = f"removed it at GraphDef version {op.deprecation.version}; the graph's is {use.producer}"
        found.append(Problem("deprecated-op", "breaking", "", words))
    if op.kernels is not None and not any(problem.severity == "breaking" for problem in found):
        found += _kernel_problems(use, op, device)
    return found


def _attr_problems(attr: Attr, given: NodeAttr | None) -> Iterator[Problem]:
    name = attr.name
    if given is None:
        if attr.default is None:
            yield Problem("missing-attr", "breaking", name, f"needs the attr {name}, which the node lacks")
    elif given.field not in ("placeholder", "", "list" if attr.is_list else values.FIELDS[attr.type]):
        yield Problem("attr-value", "breaking", name, f"needs {name} to be of type {attr.type}")
    elif attr.minimum is not None and given.size is not None and given.size < min(attr.minimum, 64):
        yield Problem("attr-value", "breaking", name, f"needs {name} to be {minimum_text(attr)}")
    elif attr.allowed is not None and given.value is not None:
        items = given.value if isinstance(given.value, tuple) else (given.value,)
        for item in dict.fromkeys(item for item in items if item not in attr.allowed):
            subject = f"{name} = {value_text(item, attr.type)}"
            rule = "dtype-not-allowed" if attr.item_type == "type" else "attr-value"
            yield Problem(rule, "breaking", subject, f"does not allow {subject}")


def definition_with(op_name: str, attr_name: str) -> Op | None:
    """The newest bundled form of the op that has the attr."""
    return next((r.op for r in reversed(releases.revisions(op_name)) if r.op.attr(attr_name)), None)


def _unknown_attr(op: Op, name: str, attrs: dict[str, NodeAttr], tolerant: bool) -> Problem:
    given, known = attrs[name], definition_with(op.name, name)
    attr = known.attr(name) if known else None
    is_default = attr is not None and attr.default is not None and given.value == attr.default
    subject = f"{name} at its default" if is_default else name
    words = f"does not know the attr {name}"
    if not tolerant:
        return Problem("unknown-attr", "breaking", subject, f"{words}, and refuses to load the node")
    if is_default:
        return Problem(
            "unknown-attr", "warning", subject, f"{words} and ignores it, which at its default is harmless"
        )
    if known and _sets_another_type(op, known, name, attrs):
        return Problem(
            "unknown-attr", "breaking", subject, f"{words}, and without it gets the node's types wrong"
        )
    return Problem(
        "unknown-attr", "warning", subject, f"{words} and ignores it, so it may compute something else"
    )


def _sets_another_type(op: Op, known: Op, name: str, attrs: dict[str, NodeAttr]) -> bool:
    """Whether the attr gives an argument another dtype or length than the release would assume."""
    given, resolved = attrs[name], _values(op, attrs)
    for mine, theirs in ((op.inputs, known.inputs), (op.outputs, known.outputs)):
        for position, arg in enumerate(theirs):
            own = next(
                (a for a in mine if a.name == arg.name), mine[position] if len(mine) == len(theirs) else None
            )
            if arg.length_attr == name and given.size != (1 if own else 0):
                return True
            if arg.type_attr == name and given.value is not None:
                assumed = (own.dtype or resolved.get(own.type_attr or "")) if own else ()
                if given.value not in (assumed, (assumed,)):
                    return True
    return False


def _values(op: Op, attrs: dict[str, NodeAttr]) -> dict[str, Value]:
    defaults = {a.name: a.default for a in op.attrs if a.default is not None and a.name not in attrs}
    return defaults | {
        name: given.value for name, given in attrs.items() if given.value is not None and op.attr(name)
    }


def _kernel_problems(use: Use, op: Op, device: str) -> Iterator[Problem]:
    attrs = _values(op, dict(use.attrs))
    only_when_loaded = use.mode == "unused" or (use.mode == "loaded" and op.name in _REWRITTEN_IF_NOT_NESTED)
    if use.mode == "never" or (op.name in kernels.REWRITTEN and not only_when_loaded):
        return
    wanted = f"XLA_{device}_JIT" if use.mode == "compiled" else "CPU" if use.mode == "checkpoint" else device
    if kernels.has_kernel(op, wanted, attrs):
        return
    subject = kernels.demand(op, wanted, attrs)
    words = f"has no {wanted} kernel for {subject or 'it'}"
    if wanted == "GPU" and kernels.has_kernel(op, "CPU", attrs):
        # A tensor that is no number, such as a file's name, is expected on the CPU.
        numeric = kernels.allowed_dtypes(op) - {"string", *dtypes.HANDLES} and "string" not in attrs.values()
        if use.on_gpu:
            yield Problem(
                "no-kernel", "warning", subject, f"{words}, where the node is pinned; it needs soft placement"
            )
        elif numeric and op.category not in ("io", "dataset", "experimental_dataset"):
            yield Problem("no-kernel", "warning", subject, f"{words}, so the node runs on the CPU")
    else:
        caveat = ", which stops tf.saved_model.load but not a Session" * only_when_loaded
        yield Problem("no-kernel", "breaking", subject, words + caveat)
