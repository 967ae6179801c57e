"""Taking a SavedModel through a target's converter and runtime."""

from __future__ import annotations

import importlib
import os
import shutil
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from .. import arrays
from ..targets import Model, UnsupportedError


def adapter(target: str) -> Any:
    return importlib.import_module("..targets." + target.replace("-", "_"), __package__)


def load(target: str) -> dict[str, str]:
    """Import the converter, and give the versions of its packages."""
    from importlib import metadata

    adapter(target).load()
    return {
        name: tf.__version__ if name == "tensorflow" else metadata.version(name)
        for name in adapter(target).TARGET.versions
    }


def declared(target: str) -> list[str] | None:
    names = adapter(target).declared()
    return None if names is None else sorted(set(names))


class Conversion:
    """A model taken through a converter.

    `failure` has the stage that failed, why, and the ops that were blamed.
    """

    def __init__(self, target: str, model: Model) -> None:
        self._model = model
        self.failure: dict[str, Any] | None = None
        try:
            self._run = adapter(target).convert(model)
        except (Exception, SystemExit) as error:
            self.failure = self._failure("convert", error)

    def results(self, calls: list[dict[str, Any]]) -> dict[str, Any]:
        """The outputs of each call in turn, or else the failure."""
        if self.failure:
            return self.failure
        # TensorFlow's quantized types are records of one field, which no runtime takes.
        plain = [{k: x[x.dtype.names[0]] if x.dtype.names else x for k, x in call.items()} for call in calls]
        try:
            outputs = [[packed(each[name]) for name in self._model.outputs] for each in map(self._run, plain)]
        except Exception as error:
            return self._failure("run", error)
        return {"outputs": outputs, "delegated": getattr(self._run, "delegated", False)}

    def _failure(self, stage: str, error: BaseException) -> dict[str, Any]:
        if isinstance(error, UnsupportedError):
            return {
                "stage": "flex" if error.state == "flex" else "convert",
                "cause": str(error),
                "ops": error.ops,
            }
        cause = (
            str(getattr(error, "message", error))
            .replace(self._model.folder, "")
            .replace(self._model.scratch, "")
        )
        return {"stage": stage, "cause": f"{type(error).__name__}: {cause}", "ops": []}


def packed(value: Any) -> dict[str, Any]:
    """A runtime may give another dtype than TensorFlow does."""
    array = np.asarray(value)
    if array.dtype.kind in "OSU":
        items = [item.encode() if isinstance(item, str) else bytes(item) for item in array.flat]
        return arrays.pack(np.array(items, object).reshape(array.shape), "string")
    return arrays.pack(array, (array.dtype[0] if array.dtype.names else array.dtype).name)


class _Saved(NamedTuple):
    key: object
    module: Any
    conversion: Conversion


_latest: _Saved | None = None


def try_program(
    target: str, scratch: str, inputs: str, model: str, calls: int, with_tensorflow: bool
) -> dict[str, Any]:
    """`inputs` and `model` are plain Python.

    Converting is slow, so the latest model serves all values that fit it.
    """
    global _latest
    scope: dict[str, Any] = {"tf": tf, "np": np}
    try:
        exec(inputs, scope)
        given = scope["inputs"]
        key = (model, [(value.shape, value.dtype) for value in given.values()])
        if not _latest or _latest.key != key or with_tensorflow:
            shutil.rmtree(scratch, ignore_errors=True)
            os.mkdir(scratch)
            os.chdir(scratch)
            _latest = None
            exec(model, scope)
            names = sorted(scope["module"].serve.get_concrete_function().structured_outputs)
            saved = Model(
                os.path.join(scratch, "model"), "serving_default", ["serve"], list(given), names, scratch
            )
            _latest = _Saved(key, scope["module"], Conversion(target, saved))
    except Exception as error:
        return {"stage": "save", "cause": f"{type(error).__name__}: {error}", "ops": []}
    found = _latest.conversion.results([given] * calls)
    if not with_tensorflow:
        return found
    results = [_latest.module.serve(**given) for _ in range(calls)]
    return {**found, "wanted": [packed(value.numpy()) for _, value in sorted(results[-1].items())]}
