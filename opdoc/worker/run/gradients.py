"""Whether an op has a gradient, and whether that agrees with finite differences."""

from __future__ import annotations

from typing import Any

import numpy as np
import tensorflow as tf

from . import functions, graphs, legacy, nodes

v1 = tf.compat.v1
_STEPS = {"float64": 1e-5, "float32": 2e-3}
_TOLERANCE = 0.02


def check(
    op: str, attrs: dict[str, Any], inputs: list[Any], outputs: list[int], symmetric: bool
) -> tuple[str, str]:
    """The state, and the input or error that it is about. `outputs` are the positions of those that count."""
    random = np.random.RandomState(0)
    with legacy.new_graph().as_default(), v1.Session(config=graphs.literal_config()) as session:
        tensors = [_input(tensor) for tensor in inputs]
        results = _node(op, attrs, tensors).outputs
        results = [results[at] for at in outputs if results[at].dtype.name in _STEPS]
        varied = {tensor: given for tensor, given in zip(tensors, inputs) if given["dtype"] in _STEPS}
        if not (results and varied):
            return "", ""
        # The examples' values often lie on a kink, such as 0 for Relu, or on the edge of the domain.
        point = {
            x: nodes.array(given) * 0.987 + 0.004 * _noise(random, given, symmetric) ** 2
            for x, given in varied.items()
        }
        weights = [v1.placeholder(result.dtype, result.shape) for result in results]
        try:
            found = tf.gradients(results, list(varied), weights)
        except LookupError:
            return "missing", ""
        slopes = {x: tf.convert_to_tensor(slope) for x, slope in zip(varied, found) if slope is not None}
        if not slopes:
            return "none", ""
        try:
            upstream = [random.uniform(0.5, 1.5, np.shape(value)) for value in session.run(results, point)]
        except tf.errors.OpError:
            return "unchecked", ""
        try:
            analytic = session.run(slopes, {**point, **dict(zip(weights, upstream))})
        except tf.errors.OpError as error:
            return "fails", getattr(error.__context__, "message", error.message)

        def total(x: Any, shift: Any) -> Any:
            values = session.run(results, {**point, x: point[x] + shift})
            return sum(np.sum(value * weight) for value, weight in zip(values, upstream))

        states = {}
        for x, slope in analytic.items():
            direction = _noise(random, varied[x], symmetric)
            step = max(_STEPS[tensor.dtype.name] for tensor in (x, *results))
            try:
                near, far = (
                    (total(x, h * direction) - total(x, -h * direction)) / (2 * h) for h in (step, 2 * step)
                )
            except tf.errors.OpError:
                near = far = np.nan
            if not _close(near, far):
                states["unchecked"] = varied[x]["name"]
            elif np.shape(slope) != direction.shape or not _close(near, np.sum(slope * direction)):
                return "differs", varied[x]["name"]
        return next(iter(states.items()), ("agrees", ""))


def _input(tensor: dict[str, Any]) -> Any:
    if tensor["dtype"] in _STEPS:
        return v1.placeholder(tensor["dtype"], tensor["shape"])
    return nodes.constant(tensor)


def _node(op: str, attrs: dict[str, Any], tensors: list[Any]) -> Any:
    """An op that calls a function gets one that squares its arguments."""
    encoded = nodes.graph_attrs(op, attrs)
    for attr in nodes.DEFINITIONS[op].attr:
        if attr.type == "func":
            specs = [tf.TensorSpec(tensor.shape, tensor.dtype) for tensor in tensors]
            functions.set_attr(
                encoded[attr.name], [functions.trace("lambda *xs: [x * x for x in xs]", specs)], False
            )
    return v1.get_default_graph().create_op(op, tensors, attrs=encoded, name="op")


def _noise(random: Any, tensor: dict[str, Any], symmetric: bool) -> Any:
    noise = random.uniform(0.5, 1, tensor["shape"]) * random.choice([-1, 1], tensor["shape"])
    return np.asarray((noise + np.swapaxes(noise, -1, -2)) / 2 if symmetric else noise)


def _close(first: Any, second: Any) -> bool:
    return bool(abs(first - second) <= _TOLERANCE * max(abs(first), abs(second), 0.1))
