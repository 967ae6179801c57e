"""The ranks that an op's shape function accepts."""

from __future__ import annotations

import functools
import itertools
from typing import Any

import tensorflow as tf

from .. import environment
from . import legacy, nodes

api = environment.c_api()
_names = (f"n{number}" for number in itertools.count())
_graphs = {False: tf.Graph(), True: legacy.new_graph()}


def accepted(op: str, attrs: dict[str, Any], dtypes: list[list[str]], highest: int) -> list[list[int]] | None:
    """For each input, while nothing is known of the others. `None` if the node cannot be made at all."""
    encoded = [(name, value.SerializeToString()) for name, value in nodes.graph_attrs(op, attrs).items()]
    if not _infers(op, encoded, dtypes, {}):
        return None
    return [
        [r for r in range(highest + 1) if _infers(op, encoded, dtypes, {at: r})] for at in range(len(dtypes))
    ]


@functools.lru_cache(maxsize=None)
def _input(graph: Any, dtype: str, ref: bool, rank: int | None) -> Any:
    # In an old graph, the first Placeholder takes a scalar's shape for an unknown one.
    placeholder = tf.raw_ops.PlaceholderV2 if graph is _graphs[True] else tf.raw_ops.Placeholder
    with graph.as_default():
        make = tf.raw_ops.VariableV2 if ref else placeholder
        return make(dtype=tf.as_dtype(dtype), shape=None if rank is None else [None] * rank)._as_tf_output()


def _infers(op: str, attrs: list[tuple[str, bytes]], dtypes: list[list[str]], ranks: dict[int, int]) -> bool:
    """Through the C API, since Python's own bookkeeping for 30,000 nodes would take ten times as long."""
    graph = _graphs[nodes.DEFINITIONS[op].HasField("deprecation")]
    given = [
        [_input(graph, dtype, arg.is_ref, ranks.get(at)) for dtype in dtypes[at]]
        for at, arg in enumerate(nodes.DEFINITIONS[op].input_arg)
    ]
    with graph._c_graph.get() as handle:
        node = api.TF_NewOperation(handle, op, next(_names))
    for arg, tensors in zip(nodes.DEFINITIONS[op].input_arg, given):
        if arg.number_attr or arg.type_list_attr:
            api.TF_AddInputList(node, tensors)
        else:
            api.TF_AddInput(node, tensors[0])
    for name, value in attrs:
        api.TF_SetAttrValueProto(node, name, value)
    try:
        api.TF_FinishOperation(node)
    except tf.errors.OpError:
        return False
    return True
