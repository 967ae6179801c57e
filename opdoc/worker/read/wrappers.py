"""The Python functions that TensorFlow generates, one for each op."""

from __future__ import annotations

import contextlib
import importlib
import inspect
import re
import sys
import types
from typing import Any, Collection

_GENERATED = "Python wrappers around TensorFlow ops"
# Generated modules that `import tensorflow` leaves alone.
_NOT_IMPORTED = (
    "tensorflow.python.framework.test_ops",
    "tensorflow.compiler.tf2xla.ops.gen_xla_ops",
    "tensorflow.compiler.mlir.tensorflow.gen_mlir_passthrough_op",
)


def find(op_names: Collection[str]) -> dict[str, Any]:
    """The wrapper of each op that has one."""
    for name in _NOT_IMPORTED:
        with contextlib.suppress(Exception):
            importlib.import_module(name)
    found: dict[str, Any] = {}
    # A module of TensorFlow's own comes before a copy of it in a loaded library.
    for name, module in sorted(sys.modules.copy().items(), key=lambda item: ("." not in item[0], item[0])):
        members = vars(module) if type(module) is types.ModuleType else {}
        if not str(members.get("__doc__")).lstrip().startswith(_GENERATED):
            continue
        for name, function in list(members.items()):
            if name + "_eager_fallback" in members:
                constants = [
                    c for c in unwrap(function).__code__.co_consts if isinstance(c, str) and c in op_names
                ]
                if constants:
                    own = [constant for constant in constants if squash(constant) == squash(name)]
                    found.setdefault((own or constants)[0], function)
    return found


def library_modules(imports: list[str]) -> dict[str, str]:
    """`tf.load_op_library` names its module by a hash. This finds where a package keeps each of them."""
    packages = {name.split(".")[0] for name in imports}
    found: dict[str, str] = {}
    for name, module in sorted(sys.modules.copy().items()):
        if name.split(".")[0] in packages and module is not None:
            for attribute, value in sorted(vars(module).items()):
                if type(value) is types.ModuleType and "_IS_TENSORFLOW_PLUGIN" in vars(value):
                    found.setdefault(value.__name__, f"{name}.{attribute}")
    return found


def describe(wrapper: Any, library_modules: dict[str, str]) -> dict[str, object]:
    function = unwrap(wrapper)
    code = function.__code__
    module = function.__globals__["__name__"].replace("tensorflow_core.", "tensorflow.")
    return {
        "module": library_modules.get(module, module),
        "function": function.__name__,
        "parameters": list(code.co_varnames[: code.co_argcount - 1]),
        "docstring": function.__doc__ or "",
    }


def unwrap(function: Any) -> Any:
    """The function beneath TensorFlow's decorators."""
    for _ in range(20):
        if inspect.ismethod(function) or isinstance(function, (staticmethod, classmethod)):
            function = function.__func__
        elif inspect.isfunction(function) and "_tf_decorator" in vars(function):
            function = vars(function)["_tf_decorator"].decorated_target
        elif inspect.isfunction(function) and "__wrapped__" in vars(function):
            function = vars(function)["__wrapped__"]
        else:
            break
    return function


def squash(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())
