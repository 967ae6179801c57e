"""Whether an op has a gradient, and whether that agrees with finite differences."""

from __future__ import annotations

from typing import Any

import numpy as np
import tensorflow as tf

from . import graphs, nodes

v1 = tf.compat.v1
_STEPS = {"float64": 1e-5, "float32": 2e-3}
_TOLERANCE = 0.02


def check(
    op: str, attrs: dict[str, Any], inputs: list[Any], outputs: list[int], symmetric: bool
) -> tuple[str, str]:
    """The state, and the input, output or error that it is about.

    `outputs` are the positions of those that count.
    """
    with tf.Graph().as_default(), v1.Session(config=graphs.literal_config()) as session:
        tensors = [
            v1.placeholder(t["dtype"], t["shape"]) if t["dtype"] in _STEPS else nodes.constant(t)
            for t in inputs
        ]
        node = _call(op, tensors) if "f" in attrs else nodes.create(op, attrs, tensors)
        results = [node.outputs[at] for at in outputs if node.outputs[at].dtype.name in _STEPS]
        varied = {tensor: given for tensor, given in zip(tensors, inputs) if given["dtype"] in _STEPS}
        if not (results and varied and node.type == op):
            return "", ""
        found = _compare(session, results, varied, symmetric)
        # Further outputs, such as a loss's own gradient, are often not meant to be trained through.
        for result in results if found[0] == "differs" and len(results) > 1 else ():
            if _compare(session, [result], varied, symmetric)[0] == "agrees":
                return "agrees", node.op_def.output_arg[result.value_index].name
        return found


def _call(op: str, tensors: list[Any]) -> Any:
    """The node with which tf.function calls a function. That is stateful if it checks its numbers."""

    def square(x: Any) -> Any:
        return tf.debugging.check_numerics(x * x, "") if nodes.DEFINITIONS[op].is_stateful else x * x

    return tf.function(square, autograph=False)(tensors[0]).op


def _compare(session: Any, results: list[Any], varied: dict[Any, Any], symmetric: bool) -> tuple[str, str]:
    weights = [v1.placeholder(result.dtype, result.shape) for result in results]
    try:
        found = tf.gradients(results, list(varied), weights)
    except LookupError:
        return "missing", ""
    slopes = {x: tf.convert_to_tensor(slope) for x, slope in zip(varied, found) if slope is not None}
    if not slopes:
        return "none", ""
    random = np.random.RandomState(0)
    exact = {x: nodes.array(given) for x, given in varied.items()}
    # An example's values may lie on a kink, such as 0 for Relu, or on the edge of the domain.
    points = [exact] + [
        {x: value * scale + 0.004 * _noise(random, value.shape, symmetric) ** 2 for x, value in exact.items()}
        for scale in (0.987, 1.013)
    ]
    upstream = [random.uniform(0.5, 1.5, np.shape(value)) for value in session.run(results, exact)]
    verdict = "unchecked", ""
    for point in points:
        try:
            analytic = session.run(slopes, {**point, **dict(zip(weights, upstream))})
        except tf.errors.OpError as error:
            if point is exact:
                return "fails", getattr(error.__context__, "message", error.message)
            continue
        states = {}
        for x, slope in analytic.items():
            direction = _noise(random, exact[x].shape, symmetric)
            near, far = (
                _difference(session, results, upstream, point, x, direction * size) / size for size in (1, 2)
            )
            if not _close(near, far):
                states["unchecked"] = ""
            elif np.shape(slope) != direction.shape or not _close(near, np.sum(slope * direction)):
                states.setdefault("differs", varied[x]["name"])
        if not states:
            return "agrees", ""
        if "differs" in states and point is not exact:
            verdict = "differs", states["differs"]
    return verdict


def _difference(
    session: Any, results: list[Any], upstream: list[Any], point: dict[Any, Any], x: Any, direction: Any
) -> Any:
    step = max(_STEPS[tensor.dtype.name] for tensor in (x, *results))
    try:
        ends = [session.run(results, {**point, x: point[x] + side * step * direction}) for side in (1, -1)]
        return sum(np.sum((high - low) * weight) for high, low, weight in zip(*ends, upstream)) / (2 * step)
    except (tf.errors.OpError, ValueError):
        return np.nan


def _noise(random: Any, shape: Any, symmetric: bool) -> Any:
    noise = random.uniform(0.5, 1, shape) * random.choice([-1, 1], shape)
    return np.asarray((noise + np.swapaxes(noise, -1, -2)) / 2 if symmetric else noise)


def _close(first: Any, second: Any) -> bool:
    return bool(abs(first - second) <= _TOLERANCE * max(abs(first), abs(second), 0.1))
