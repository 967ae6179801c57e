from __future__ import annotations

from . import Model, Runner, Target, UnsupportedError, _lite

TARGET = Target(
    "TFLite",
    "TensorFlow Lite (LiteRT) with its builtin ops alone",
    requirements=("tensorflow==2.22.0", "ai-edge-litert==2.4.1"),
    versions=("tensorflow", "ai-edge-litert"),
    folds=True,
    fuses=_lite.GELU,
    script="""
from ai_edge_litert.interpreter import Interpreter
content = tf.lite.TFLiteConverter.from_saved_model("model").convert()
call = Interpreter(model_content=content).get_signature_runner()
run = lambda inputs: call(**inputs)
""",
)


def load() -> None:
    import ai_edge_litert.interpreter  # noqa: F401


def declared() -> None:
    """TFLite publishes no list of TensorFlow's ops."""


def convert(model: Model) -> Runner:
    from ai_edge_litert.interpreter import Interpreter

    try:
        content = _lite.flatbuffer(model, flex=False)
    except UnsupportedError:
        raise
    except Exception:
        needed = _lite.flex_ops(_lite.flatbuffer(model, flex=True))
        if needed:
            raise UnsupportedError(needed, "flex") from None
        raise
    return _lite.runner(Interpreter(model_content=content), model)
