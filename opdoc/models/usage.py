"""A model's nodes, reduced to the distinct ways in which it uses each op.

Releases are then checked against a few hundred uses, however many nodes there are.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from opdoc.catalog import releases, values
from opdoc.catalog.protos import Message
from opdoc.models.reading import Graph
from opdoc.schema.devices import GPU
from opdoc.schema.ops import Catalog, Op, Value

# How TensorFlow runs a node: by its kernel, compiled by XLA, to save or restore, or never.
# A Session prunes a function and rewrites its nodes before it looks for kernels. `tf.saved_model.load`
# does neither, so there a node needs its kernel whether it is `loaded` and used, or `unused`.
Mode = Literal["kernel", "compiled", "checkpoint", "never", "loaded", "unused"]
LONG = 64


class NodeAttr(NamedTuple):
    """An attr of a node. `field` is the `AttrValue`'s. `value` is kept only where it can matter."""

    field: str
    value: Value | None = None
    size: int | None = None


class Versions(NamedTuple):
    """The GraphDef version that wrote a graph, the least that may read it, and those that may not."""

    producer: int = 0
    least: int = 0
    bad: tuple[int, ...] = ()


class Use(NamedTuple):
    """Without an op, it stands for the graph as a whole."""

    op: str
    attrs: tuple[tuple[str, NodeAttr], ...]
    mode: Mode
    on_gpu: bool
    versions: Versions


class _Reducer:
    """Which attr values can change a verdict, in any release or in the target."""

    def __init__(self, name: str, target: Catalog) -> None:
        ops: list[Op] = [revision.op for revision in releases.revisions(name)]
        ops += [target.by_name[name]] if name in target.by_name else []
        attrs = [attr for op in ops for attr in op.attrs]
        self._exact = {attr.name for attr in attrs if attr.item_type == "type" or attr.allowed is not None}
        self._exact.update(name for op in ops for kernel in op.kernels or () for name in kernel.constraints)
        self._sized = {attr.name for attr in attrs if attr.minimum is not None}
        self._sized.update(arg.length_attr for op in ops for arg in op.args if arg.length_attr)
        self._defaults = defaultdict(list)
        for attr in attrs:
            if attr.default is not None and not all(op.attr(attr.name) for op in ops):
                self._defaults[attr.name].append(attr.default)
        self.matters = self._exact | self._sized | set(self._defaults)
        self._seen: dict[tuple[str, bytes], NodeAttr] = {}

    def reduce(self, name: str, proto: Message) -> NodeAttr:
        field = proto.WhichOneof("value") or ""
        if name not in self.matters or field in ("tensor", "placeholder"):
            return NodeAttr(field)
        key = (name, proto.SerializeToString())
        if key not in self._seen:
            value = values.from_proto(proto)
            size = len(value) if isinstance(value, tuple) else value if isinstance(value, int) else None
            kept = name in self._exact or value in self._defaults.get(name, ())
            self._seen[key] = NodeAttr(field, value if kept else None, size and min(size, LONG))
        return self._seen[key]


def uses(graphs: Iterable[Graph], target: Catalog) -> dict[Use, list[str]]:
    """Each use, with its nodes: `name` in the main graph, and `function/name` in a function."""
    found: dict[Use, list[str]] = defaultdict(list)
    reducers: dict[str, _Reducer] = {}
    for graph in graphs:
        functions = {function.signature.name: function for function in graph.graph_def.library.function}
        record = graph.graph_def.versions
        versions = Versions(record.producer, record.min_consumer, tuple(record.bad_consumers))
        found[Use("", (), "never", False, versions)] = []
        for prefix, nodes, mode, live in _bodies(graph, functions):
            for node in nodes:
                op, name = node.op, node.name
                if op in functions:
                    continue
                reducer = reducers.get(op) or reducers.setdefault(op, _Reducer(op, target))
                given = node.attr
                attrs = tuple(
                    [(key, reducer.reduce(key, given[key])) for key in sorted(given) if key[:1] != "_"]
                )
                own = mode if live is None or name in live else "unused" if mode == "loaded" else "never"
                if "_tpu_replicate" in given or "_xla_compile_id" in given:
                    own = "compiled" if own in ("kernel", "loaded") else own
                found[Use(op, attrs, own, GPU in node.device.upper(), versions)].append(prefix + name)
    return found


def _bodies(graph: Graph, functions: dict[str, Message]) -> Iterator[tuple[str, Any, Mode, set[str] | None]]:
    """The main graph and each function: its prefix, its nodes, how they run, and which of them do."""
    main = graph.graph_def.node
    yield "", main, "kernel", None
    live = {name: _live_nodes(function) for name, function in functions.items()}
    modes: dict[str, Mode] = {}
    roots = [*_callees(main, functions), *graph.entry_points] if main else functions
    waiting: list[tuple[str, Mode]] = [(name, "kernel") for name in roots if name in functions]
    while waiting:
        name, mode = waiting.pop()
        function = functions[name]
        if "_XlaMustCompile" in function.attr and function.attr["_XlaMustCompile"].b:
            mode = "compiled"
        elif name.startswith(("__inference__traced_save", "__inference__traced_restore")):
            mode = "checkpoint"
        if name not in modes or (mode == "kernel" and modes[name] != mode):
            modes[name] = mode
            running = (node for node in function.node_def if node.name in live[name])
            waiting += [(callee, mode) for callee in _callees(running, functions)]
    for name, function in functions.items():
        mode = modes.get(name, "never")
        yield (
            f"{name}/",
            function.node_def,
            "loaded" if mode == "kernel" and graph.entry_points else mode,
            live[name],
        )


def _callees(nodes: Iterable[Message], functions: dict[str, Message]) -> Iterator[str]:
    for node in nodes if functions else ():
        names = [node.op]
        if node.op != "Const":
            for value in node.attr.values():
                field = value.WhichOneof("value")
                if field in ("func", "list"):
                    names += [value.func.name] if field == "func" else [item.name for item in value.list.func]
        yield from (name for name in names if name in functions)


def _live_nodes(function: Message) -> set[str]:
    """The nodes on which a function's results and effects depend."""
    inputs = {node.name: node.input for node in function.node_def}
    waiting = [*function.ret.values(), *function.control_ret.values()]
    if not waiting:
        return set(inputs)
    live: set[str] = set()
    while waiting:
        name = waiting.pop().lstrip("^").partition(":")[0]
        if name not in live:
            live.add(name)
            waiting += inputs.get(name, ())
    return live
