"""Ways out, in the words that `check` and `explain` both use."""

import re
from collections.abc import Collection

from opdoc.catalog import lookup, releases
from opdoc.catalog.relatives import split_version

STRIP_DEFAULTS = (
    "exporting with default attrs stripped fixes it "
    "(tf.saved_model.save does; in TensorFlow 1, pass strip_default_attrs=True)"
)
NO_PYTHON = "Replace tf.py_function, tf.numpy_function or Dataset.from_generator with TensorFlow's own ops."
NO_XLA = (
    "Move the op out of the function that has jit_compile=True, or turn that off. "
    "Keras 3 compiles by default: use model.compile(jit_compile=False)."
)
CHANNELS_LAST = "Use NHWC, which Keras calls data_format='channels_last', or run it on a GPU."
FLEX = (
    "Allow Flex with converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS, "
    "tf.lite.OpsSet.SELECT_TF_OPS], and link the Flex delegate into the app."
)
_LIBRARIES = (
    (r"^(TFText|Text)>|UTF8|Tokeniz|Sentencepiece|^RegexSplit|Wordpiece", "tensorflow_text"),
    (r"^Addons>", "tensorflow_addons"),
    (r"^IO>", "tensorflow_io"),
    (r"^SimpleML", "tensorflow_decision_forests"),
    (r"^Scann>", "scann"),
    (r"^Horovod", "horovod.tensorflow"),
)


def works_in(found: Collection[str], subject: str = "It") -> str:
    return (
        f"{subject} works in {releases.spans(found)}." if found else f"{subject} works in no bundled release."
    )


def whereabouts(name: str, available: Collection[str] = ()) -> str:
    """Which releases have an op. `available` are the ops of the TensorFlow that lacks it, if known."""
    having = list(releases.by_release(name))
    if len(having) == len(releases.sources()):
        return "Every bundled release has it, so this is a build with only some ops, or another runtime."
    if not having and (spelled := lookup.spellings(name, list(releases.op_names()))):
        return f"No bundled release has it, but names mind their case and spelling: {spelled[0]} exists."
    if not having:
        return "No bundled release has it, so it is a custom op."
    stem = split_version(name)[0]
    others = [other for other in available if split_version(other)[0] == stem]
    removed = "" if releases.newest() in having else ", and was then removed"
    instead = f" This release has {' and '.join(others)} instead." if others else ""
    return f"The op is in {releases.spans(having)}{removed}.{instead}"


def for_missing_op(name: str) -> str:
    if having := list(releases.by_release(name)):
        return f"Use TensorFlow {releases.spans(having)}, or export the model without the op."
    if library := next((module for pattern, module in _LIBRARIES if re.search(pattern, name)), None):
        return (
            f"It is probably from {library}: import that before loading the model, "
            f"and give opdoc --import {library}."
        )
    return (
        "Import its package or load its library before the model, and give opdoc --import or --load-library."
    )
