from __future__ import annotations

import base64
import functools
import glob
import json
import os
import re
import subprocess
from typing import Any

from . import Model, Runner, Target, UnsupportedError

TARGET = Target(
    "TensorFlow.js",
    "the TensorFlow.js converter with --control_flow_v2, run by its plain CPU backend under Node",
    # As it resolves by itself, the converter cannot be imported.
    requirements=("tensorflowjs==4.22.0", "tensorflow==2.19.0", "ydf==0.12.0", "setuptools<81"),
    versions=("tensorflow", "tensorflowjs"),
    npm=tuple(f"@tensorflow/tfjs-{part}@4.22.0" for part in ("core", "converter", "backend-cpu")),
    gigabytes=3,
    script='''
import json, subprocess, tensorflowjs
tensorflowjs.converters.convert_tf_saved_model("model", "web", strip_debug_ops=True, control_flow_v2=True)
PROGRAM = """
const fs = require("fs"), tf = require("@tensorflow/tfjs-core"); require("@tensorflow/tfjs-backend-cpu");
const json = JSON.parse(fs.readFileSync("web/model.json")), file = (name) => fs.readFileSync("web/" + name);
const read = ([group]) => [group.weights, new Uint8Array(Buffer.concat(group.paths.map(file))).buffer];
const make = ([values, shape, dtype]) => dtype == "complex64"
  ? tf.complex(...values.map((part) => tf.tensor(part, shape))) : tf.tensor(values, shape, dtype);
require("@tensorflow/tfjs-converter").loadGraphModel({load: () => tf.io.getModelArtifactsForJSON(json, read)})
  .then((model) => model.executeAsync(Object.fromEntries(%s.map(([k, v]) => [k, make(v)])), %s))
  .then((all) => [all].flat().map((y) => [y.shape, Array.from(y.dataSync(), String), y.dtype]))
  .then((all) => console.log(JSON.stringify(all)));
"""
def sent(x):
    dtype = {"f": "float32", "b": "bool", "O": "string", "c": "complex64"}.get(x.dtype.kind, "int32")
    flat = [x.real.ravel().tolist(), x.imag.ravel().tolist()] if dtype == "complex64" else x.ravel().tolist()
    return [[each.decode() for each in flat] if dtype == "string" else flat, x.shape, dtype]
def run(inputs):
    named = json.load(open("web/model.json"))["signature"]["outputs"]
    places = ["Identity"] + [f"Identity_{at}" for at in range(1, len(wanted))]
    names = [y if y in named else place for y, place in zip(sorted(wanted), places)]
    program = PROGRAM % (json.dumps([[k, sent(x)] for k, x in inputs.items()]), names)
    results = json.loads(subprocess.check_output(["node", "-e", program]).splitlines()[-1])
    types = {"string": object, "complex64": np.float32}
    arrays = [np.array(values, types.get(dtype, float)) for _, values, dtype in results]
    arrays = [x.view(np.complex64) if each[2] == "complex64" else x for x, each in zip(arrays, results)]
    return {name: x.reshape(each[0]) for name, x, each in zip(sorted(wanted), arrays, results)}
''',
)


def load() -> None:
    import tensorflowjs  # noqa: F401


def declared() -> list[str]:
    import tensorflowjs

    names = []
    for path in glob.glob(os.path.join(os.path.dirname(tensorflowjs.__file__), "op_list", "*.json")):
        with open(path, encoding="utf-8") as file:
            names += [each["tfOpName"] for each in json.load(file)]
    return names


@functools.lru_cache(maxsize=None)
def _node() -> subprocess.Popen[str]:
    program = os.path.join(os.path.dirname(__file__), "tfjs.js")
    return subprocess.Popen(
        ["node", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    )


def _ask(**request: Any) -> Any:
    node = _node()
    assert node.stdin and node.stdout
    print(json.dumps(request), file=node.stdin, flush=True)
    line = node.stdout.readline()
    if not line:
        _node.cache_clear()
        raise RuntimeError(f"Node ended with status {node.wait()}")
    reply = json.loads(line)
    if "error" in reply:
        raise RuntimeError(reply["error"])
    return reply


def _sent(array: Any) -> dict[str, Any]:
    """TensorFlow.js has only 32-bit numbers, so a caller can do no better than narrow them."""

    def text(data: bytes) -> str:
        return base64.b64encode(data).decode()

    dtype = {"f": "float32", "b": "bool", "O": "string", "c": "complex64"}.get(array.dtype.kind, "int32")
    data: Any
    if dtype == "string":
        data = [text(item) for item in array.flat]
    elif dtype == "complex64":
        data = [text(part.astype("float32").tobytes()) for part in (array.real, array.imag)]
    else:
        data = text(array.astype(dtype).tobytes())
    return {"dtype": dtype, "shape": array.shape, "data": data}


def _received(message: dict[str, Any]) -> Any:
    import numpy as np

    if message["dtype"] == "string":
        return np.array([base64.b64decode(item) for item in message["data"]], object).reshape(
            message["shape"]
        )
    return np.frombuffer(base64.b64decode(message["data"]), message["dtype"]).reshape(message["shape"])


def convert(model: Model) -> Runner:
    from tensorflowjs.converters import convert_tf_saved_model

    folder = os.path.join(model.scratch, "web")
    try:
        # Its command strips checks by default, and without the second option no recurrent layer runs.
        convert_tf_saved_model(
            model.folder,
            folder,
            model.signature,
            ",".join(model.tags),
            strip_debug_ops=True,
            control_flow_v2=True,
        )
    except ValueError as error:
        lacking = re.search(r"Unsupported Ops in the model \w+ optimization\s+(.*)", str(error))
        if lacking:
            raise UnsupportedError(sorted(lacking[1].split(", "))) from None
        raise
    with open(os.path.join(folder, "model.json"), encoding="utf-8") as file:
        signature = json.load(file)["signature"]
    taken = {name.partition(":")[0] for name in signature.get("inputs", {})}
    # Outputs of one node lose their names, and are then known by their place.
    outputs = [
        name if name in signature["outputs"] else f"Identity_{at}" if at else "Identity"
        for at, name in enumerate(model.outputs)
    ]
    _ask(folder=folder)

    def run(inputs: dict[str, Any]) -> dict[str, Any]:
        given = {name: _sent(value) for name, value in inputs.items() if name in taken}
        return dict(zip(model.outputs, map(_received, _ask(inputs=given, outputs=outputs)["outputs"])))

    return run
