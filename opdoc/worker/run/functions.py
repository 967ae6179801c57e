"""Function attrs, given as the text of a Python lambda."""

from __future__ import annotations

import inspect
from typing import Any

import tensorflow as tf


def trace(source: str, specs: list[Any]) -> Any:
    """A lambda's defaults, such as `x=tf.int32`, declare its parameters. Otherwise `specs` do."""
    function = eval(source, {"tf": tf})
    parameters = list(inspect.signature(function).parameters.values())
    declared = [parameter.default for parameter in parameters if parameter.default is not parameter.empty]
    if declared and len(declared) == len(parameters):
        specs = [spec if isinstance(spec, tf.TensorSpec) else tf.TensorSpec(None, spec) for spec in declared]
    try:
        inspect.signature(function).bind(*specs)
    except TypeError:
        found = ", ".join(spec.dtype.name for spec in specs) or "no tensor"
        raise TypeError(
            f"`{source}` does not take the op's arguments ({found}). "
            "If it should take others, declare their dtypes, as in `lambda x=tf.int32: x`"
        ) from None

    def body(*arguments: Any) -> list[Any]:
        return [tf.convert_to_tensor(result) for result in tf.nest.flatten(function(*arguments))]

    return tf.function(body, autograph=False).get_concrete_function(*specs)


def set_attr(value: Any, functions: list[Any], is_list: bool) -> None:
    for function in functions:
        function.add_to_graph(tf.compat.v1.get_default_graph())
        (value.list.func.add() if is_list else value.func).name = tf.compat.as_str(function.name)


def set_from_results(value: Any, attr_type: str, function: Any) -> None:
    """An attr that lists the dtypes or shapes of what the function returns."""
    value.list.SetInParent()
    for output in function.outputs:
        if attr_type == "list(type)":
            value.list.type.append(output.dtype.as_datatype_enum)
        else:
            value.list.shape.append(output.shape.as_proto())
