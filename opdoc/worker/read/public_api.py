"""The public Python names above each op: its exported wrapper, and functions written around it."""

from __future__ import annotations

import collections
import inspect
import re
import types
from typing import Any, Iterator, NamedTuple

from .callgraph import CallGraph
from .wrappers import squash, unwrap

_SKIPPED_MODULES = {"raw_ops", "compat", "contrib", "keras", "estimator", "lite", "test", "numpy", "python"}
_MAX_DEPTH = 4
_MAX_FUNCTIONS = 4
# Words of an op's name that the function above it tends to leave out.
_OP_NOISE = re.compile(r"(V\d+|Op)+$|^Resource(?=[A-Z])")
_FUNCTION_NOISE = re.compile(r"_v\d$|^reduce_")
# `tf.sparse.concat` calls `ConcatV2`, but is not the layer above it.
_OTHER_TENSORS = {"sparse", "ragged", "raggedtensor"}


class Candidate(NamedTuple):
    """Sorts best first."""

    distance: int
    compat: bool
    depth: int
    nesting: int
    names: list[str]


def find(
    roots: dict[str, Any], wrappers: dict[str, Any]
) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """The names under which each op's wrapper is exported, and those of the functions around it."""
    op_of = {unwrap(wrapper): op for op, wrapper in wrappers.items()}
    graph = CallGraph()
    exported = {}
    candidates = collections.defaultdict(list)
    for function, names in _public_functions(roots).items():
        if function in op_of:
            exported[op_of[function]] = names
            continue
        reached = list(_reach(function, op_of, graph))
        results = {op for op, _, returned in reached if returned}
        for op, depth, returned in reached:
            distance = min(_name_distance(op, name, returned or depth <= 2) for name in names)
            # A function named unlike the op counts only if that op is all that it returns.
            if distance < 2 or (returned and depth <= 2 and len(results) == 1):
                nesting = min(name.count(".") for name in names)
                compat = ".compat." in names[0]
                candidates[op].append(Candidate(distance, compat, depth if distance else 0, nesting, names))
    return exported, {op: _best(found, op in exported) for op, found in candidates.items()}


def _best(candidates: list[Candidate], exported: bool) -> list[str]:
    closest = 0 if exported else min(candidate.distance for candidate in candidates)
    kept = sorted(candidate for candidate in candidates if candidate.distance == closest)
    if closest:
        kept = [candidate for candidate in kept if candidate.depth <= kept[0].depth or candidate.compat]
    kept = [candidate for candidate in kept if not candidate.compat] or kept
    if closest and len(kept) > _MAX_FUNCTIONS:
        return []  # The op is plumbing that many functions use.
    return [name for candidate in kept for name in candidate.names]


def _name_distance(op: str, name: str, near: bool) -> int:
    """0 if the names agree, 1 if one holds the other, else 2."""
    *modules, last = name.split(".")
    own = squash(_FUNCTION_NOISE.sub("", last))
    stem = _OP_NOISE.sub("", op.rpartition(">")[2])
    owner = squash(modules[-1])
    if owner in _OTHER_TENSORS and owner not in op.lower():
        return 2
    spellings = {own, owner + squash(last), owner.rstrip("s") + own, own + owner}
    if squash(stem) in spellings or squash(op) == squash(last):
        return 0
    if not near:
        return 2
    abbreviates = len(_words(last)) == 1 and (own.startswith(squash(stem)) or squash(stem).endswith(own))
    if abbreviates and len(_words(stem)) == 1:
        return 0
    op_words, own_words = _words(stem), _words(last)
    return 1 if abbreviates or op_words <= own_words | _words(modules[-1]) or own_words <= op_words else 2


def _words(name: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)}


def _reach(start: Any, op_of: dict[Any, str], graph: CallGraph) -> Iterator[tuple[str, int, bool]]:
    """Each op that `start` leads to, how many calls away, and whether its result is what is returned."""
    seen = {(start, True)}
    frontier = [(start, True)]
    found: dict[str, tuple[int, bool]] = {}
    for depth in range(1, _MAX_DEPTH + 1):
        following = []
        for function, returned in frontier:
            for call in graph.calls(function):
                step = (call.callee, returned and call.returned)
                if call.callee in op_of:
                    first, was_returned = found.get(op_of[call.callee], (depth, False))
                    found[op_of[call.callee]] = (first, was_returned or step[1])
                elif step not in seen and _builds_ops(call.callee):
                    seen.add(step)
                    following.append(step)
        frontier = following
    for op, (depth, returned) in found.items():
        yield op, depth, returned


def _builds_ops(function: Any) -> bool:
    module = function.__globals__.get("__name__", "")
    return not re.search(
        r"\.python\.(framework|util|eager|platform|autograph)\.|\.gen_|^(numpy|[^.]*$)", module
    )


def _public_functions(roots: dict[str, Any]) -> dict[Any, list[str]]:
    names = collections.defaultdict(set)
    for prefix, module in roots.items():
        for name, function in _members(prefix, module, 0):
            names[function].add(name)
    ranked = {}
    for function, found in names.items():
        current = [name for name in found if ".compat." not in name] or list(found)
        # TensorFlow declares a function's canonical name first.
        declared = ["tf." + name for name in vars(function).get("_tf_api_names", ())]
        ranked[function] = sorted(
            current, key=lambda n: (declared.index(n) if n in declared else 99, len(n), n)
        )
    return ranked


def _members(prefix: str, module: Any, depth: int) -> Iterator[tuple[str, Any]]:
    members = vars(vars(module).get("_tfmw_wrapped_module", module))
    for name, value in sorted(members.items()):
        if name.startswith("_"):
            continue
        path = f"{prefix}.{name}"
        if issubclass(type(value), types.ModuleType):
            if depth < 3 and name not in _SKIPPED_MODULES and _is_api_module(value):
                yield from _members(path, value, depth + 1)
        elif issubclass(type(value), type):
            yield from _methods(path, value)
        elif inspect.isfunction(unwrap(value)):
            yield path, unwrap(value)


def _is_api_module(module: Any) -> bool:
    name = str(vars(module).get("__name__"))
    return "Lazy" not in type(module).__name__ and ("._api." in name or ".compat.v1." in name)


def _methods(path: str, cls: type) -> Iterator[tuple[str, Any]]:
    for name, value in vars(cls).items():
        if (name == "__init__" or not name.startswith("_")) and inspect.isfunction(unwrap(value)):
            yield path if name == "__init__" else f"{path}.{name}", unwrap(value)
