from __future__ import annotations

from . import Model, Runner, Target, _lite

TARGET = Target(
    "TFLite with Flex",
    "TensorFlow Lite with the Flex delegate, which runs TensorFlow's own kernels",
    # The last release whose interpreter has the delegate.
    requirements=("tensorflow==2.19.1",),
    versions=("tensorflow",),
    folds=True,
    fuses=_lite.GELU,
    script="""
converter = tf.lite.TFLiteConverter.from_saved_model("model")
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS, tf.lite.OpsSet.SELECT_TF_OPS]
converter._experimental_lower_tensor_list_ops = False
call = tf.lite.Interpreter(model_content=converter.convert()).get_signature_runner()
run = lambda inputs: call(**inputs)
""",
)


def load() -> None:
    pass


def declared() -> None:
    """The list of Flex ops is compiled into the converter."""


def convert(model: Model) -> Runner:
    import tensorflow as tf

    content = _lite.flatbuffer(model, flex=True)
    run = _lite.runner(tf.lite.Interpreter(model_content=content), model)
    vars(run)["delegated"] = bool(_lite.flex_ops(content))
    return run
