"""Graph sessions that run what they are given, where they are told to."""

from __future__ import annotations

from typing import Any

import tensorflow as tf


def literal_config(config: Any = None) -> Any:
    """A configuration without the optimisers, which would fold an op away before its kernel runs."""
    literal = tf.compat.v1.ConfigProto()
    if config is not None:
        literal.CopyFrom(config)
    options = literal.graph_options
    options.optimizer_options.opt_level = options.optimizer_options.L0
    options.rewrite_options.disable_meta_optimizer = True
    return literal


def traced() -> dict[str, Any]:
    """The arguments with which `Session.run` records where each node ran."""
    options = tf.compat.v1.RunOptions(trace_level=tf.compat.v1.RunOptions.SOFTWARE_TRACE)
    return {"options": options, "run_metadata": tf.compat.v1.RunMetadata()}


def devices_by_node(trace: dict[str, Any]) -> dict[str, str]:
    return {
        node.node_name: device.device
        for device in trace["run_metadata"].step_stats.dev_stats
        for node in device.node_stats
        if "/job:" in device.device
    }
