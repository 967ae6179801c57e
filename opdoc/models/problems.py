"""The rules of `check`: what one TensorFlow has against one use of an op."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from opdoc.catalog import releases, values
from opdoc.catalog.ability import REWRITTEN, Ability, can_run
from opdoc.models.usage import LONG, NodeAttr, Use
from opdoc.schema import dtypes, kernels
from opdoc.schema.devices import CPU, GPU, DeviceType
from opdoc.schema.findings import How, Problem
from opdoc.schema.ops import Op, Source, Value
from opdoc.schema.rules import RuleSet

PYTHON_CALLBACKS = ("PyFunc", "PyFuncStateless", "EagerPyFunc")
_IGNORES_UNKNOWN_ATTRS = (2, 5)
rule = RuleSet[Problem]("model")


@dataclass
class Trial:
    """A use of an op on a TensorFlow.

    `op` is its definition there. A source of no release is a recent one.
    """

    use: Use
    op: Op | None
    source: Source
    device: DeviceType

    @cached_property
    def given(self) -> dict[str, NodeAttr]:
        return dict(self.use.attrs)

    @cached_property
    def values(self) -> dict[str, Value]:
        """Of the attrs that the definition has."""
        found: dict[str, Value | None] = {}
        for attr in self.op.attrs if self.op else ():
            given = self.given.get(attr.name)
            found[attr.name] = attr.default if given is None else given.value
        return {name: value for name, value in found.items() if value is not None}

    def on(self, device: DeviceType) -> Ability:
        assert self.op
        return can_run(self.op, device, self.values, self.source.release)

    @cached_property
    def ability(self) -> Ability:
        """On the device that the node needs."""
        return self.on({"compiled": self.device.compiled, "checkpoint": CPU}.get(self.use.mode, self.device))


def problems(trial: Trial) -> list[Problem]:
    found: list[Problem] = []
    for each in rule:
        # A node that does not load gets no further complaints about its op or its kernel.
        if found and found[0].rule in ("python-callback", "unknown-op"):
            break
        if each is no_kernel and any(problem.severity == "breaking" for problem in found):
            continue
        found += [p._replace(rule=each.id, severity=p.severity or each.severity) for p in each.find(trial)]
    return found


def by_release(use: Use, device: DeviceType) -> dict[str, list[Problem]]:
    """The use's problems in each bundled release."""
    ops = releases.by_release(use.op)
    return {r: problems(Trial(use, ops.get(r), source, device)) for r, source in releases.sources().items()}


@rule("python-callback", "breaking")
def python_callback(trial: Trial) -> Iterator[Problem]:
    """`PyFunc` and its like need the Python process that made the model."""
    if trial.use.op in PYTHON_CALLBACKS and trial.use.mode not in ("never", "unused"):
        yield Problem()


@rule("unknown-op", "breaking")
def unknown_op(trial: Trial) -> Iterator[Problem]:
    """The op is newer, removed or custom."""
    if trial.op is None and trial.use.op:
        yield Problem()


@rule("graph-version", "breaking")
def graph_version(trial: Trial) -> Iterator[Problem]:
    """The graph refuses the GraphDef version of this TensorFlow."""
    version, wanted = trial.source.graph_version, trial.use.versions
    if not trial.use.op and version is not None and (version < wanted.least or version in wanted.bad):
        yield Problem(value=version)


@rule("missing-attr", "breaking")
def missing_attr(trial: Trial) -> Iterator[Problem]:
    """The node lacks an attr that has no default."""
    for attr in trial.op.attrs if trial.op else ():
        if attr.default is None and attr.name not in trial.given:
            yield Problem(attr=attr.name)


def _refused(trial: Trial, *, types: bool) -> Iterator[Problem]:
    for cause, blamed in trial.ability.obstacles if trial.op else ():
        for name, value in blamed.items() if cause in ("not-allowed", "unknown-dtype") else ():
            if trial.op and (attr := trial.op.attr(name)) and (attr.item_type == "type") == types:
                how: How = "unknown-dtype" if cause == "unknown-dtype" else ""
                yield Problem(how=how, attr=name, value=value, settings=((name, value),))


@rule("attr-value", "breaking")
def attr_value(trial: Trial) -> Iterator[Problem]:
    """An attr has the wrong type, is below its minimum, or has a value that the definition does not list."""
    for attr in trial.op.attrs if trial.op else ():
        if not (given := trial.given.get(attr.name)):
            continue
        if given.field not in ("placeholder", "", "list" if attr.is_list else values.FIELDS[attr.type]):
            yield Problem(how="wrong-type", attr=attr.name)
        elif attr.minimum is not None and given.size is not None and given.size < min(attr.minimum, LONG):
            yield Problem(how="below-minimum", attr=attr.name)
    yield from _refused(trial, types=False)


@rule("dtype-not-allowed", "breaking")
def dtype_not_allowed(trial: Trial) -> Iterator[Problem]:
    """The definition does not allow the dtype, or no op or kernel of the release names it."""
    return _refused(trial, types=True)


@rule("unknown-attr", "breaking")
def unknown_attr(trial: Trial) -> Iterator[Problem]:
    """The op lacks an attr that the node sets. From 2.5 on that is ignored, and only a warning, unless it
    sets a type or length that the release gets wrong."""
    release = trial.source.release
    for name, given in trial.given.items():
        if not trial.op or trial.op.attr(name):
            continue
        known = releases.definition_with(trial.op.name, name)
        attr = known.attr(name) if known else None
        at_default = attr is not None and attr.default is not None and given.value == attr.default
        problem = Problem(attr=name, value=given.value, at_default=at_default)
        if release and releases.order(release) < _IGNORES_UNKNOWN_ATTRS:
            yield problem._replace(how="refused")
        elif known and not at_default and _sets_another_type(trial, trial.op, known, name):
            yield problem._replace(how="mistyped")
        else:
            yield problem._replace(how="ignored", severity="warning")


def _sets_another_type(trial: Trial, op: Op, known: Op, name: str) -> bool:
    """Whether the attr gives an argument another dtype or length than the release would assume."""
    given = trial.given[name]
    for mine, theirs in ((op.inputs, known.inputs), (op.outputs, known.outputs)):
        for position, arg in enumerate(theirs):
            in_its_place = mine[position] if len(mine) == len(theirs) else None
            own = next((other for other in mine if other.name == arg.name), in_its_place)
            if arg.length_attr == name and given.size != (1 if own else 0):
                return True
            if arg.type_attr == name and given.value is not None:
                assumed = (own.dtype or trial.values.get(own.type_attr or "")) if own else ()
                if given.value not in (assumed, (assumed,)):
                    return True
    return False


@rule("deprecated-op", "breaking")
def deprecated_op(trial: Trial) -> Iterator[Problem]:
    """The op was removed at or before the GraphDef version that the graph was written with."""
    removal, producer = trial.op and trial.op.deprecation, trial.use.versions.producer
    if removal and producer >= removal.version and trial.use.mode != "never":
        yield Problem(value=producer)


@rule("no-kernel", "breaking")
def no_kernel(trial: Trial) -> Iterator[Problem]:
    """No kernel serves the node's attrs. On a GPU, a node that can fall back to the CPU is a warning."""
    op, use = trial.op, trial.use
    if not op or use.mode == "never":
        return
    device = trial.ability.device
    if op.name in REWRITTEN and use.mode in ("loaded", "unused"):  # Inside a loaded function it stays.
        yield Problem(how="only-when-loaded", device=device)
    elif not trial.ability:
        cause, blamed = trial.ability.obstacles[0]
        problem = Problem(device=device, settings=tuple(blamed.items()))
        if cause == "refused":
            yield problem._replace(how="refused")
        elif device != GPU or not trial.on(CPU):
            yield problem._replace(how="only-when-loaded" if use.mode == "unused" else "")
        elif use.on_gpu:
            yield problem._replace(how="pinned", severity="warning")
        elif _is_numeric(op, trial.values):
            yield problem._replace(how="falls-back", severity="warning")


def _is_numeric(op: Op, attrs: dict[str, Value]) -> bool:
    """A tensor that is no number, such as a file's name, is expected on the CPU."""
    numbers = kernels.allowed_dtypes(op) - {"string", *dtypes.HANDLES}
    reads_data = op.category in ("io", "dataset", "experimental_dataset")
    return bool(numbers) and "string" not in attrs.values() and not reads_data
