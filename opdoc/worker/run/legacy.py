"""Deprecated ops run only in a graph of an older version.

Importing an empty graph of that version makes one.
"""

from __future__ import annotations

from typing import Any

_BELOW_EVERY_DEPRECATION = 1


def statement(producer: int) -> str:
    """As a line of a snippet."""
    return f'tf.import_graph_def(tf.compat.v1.GraphDef(versions={{"producer": {producer}}}))'


def new_graph() -> Any:
    import tensorflow as tf

    with tf.Graph().as_default() as graph:
        exec(statement(_BELOW_EVERY_DEPRECATION), {"tf": tf})
    return graph
