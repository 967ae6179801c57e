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


def for_missing_op(name: str, available: Collection[str] = ()) -> str:
    """`available` are the ops of the TensorFlow that lacks it, where that is known."""
    having = list(releases.by_release(name))
    if len(having) == len(releases.sources()):
        return "Every bundled release has it, so this is a build with only some ops, or another runtime."
    if not having and (spelled := lookup.spellings(name, list(releases.op_names()))):
        return f"No bundled release has it, but names mind their case and spelling: {spelled[0]} exists."
    if not having:
        library = next((module for pattern, module in _LIBRARIES if re.search(pattern, name)), None)
        load = (
            f"probably from {library}: import that"
            if library
            else "so import its package or load its library"
        )
        return (
            f"No bundled release has it. It is a custom op, {load} before loading the model, "
            f"and give opdoc {f'--import {library}' if library else '--import or --load-library'}."
        )
    stem = split_version(name)[0]
    others = [other for other in available if split_version(other)[0] == stem]
    instead = f" This release has {' and '.join(others)} instead." if others else ""
    if releases.newest() in having:
        way_out = ": upgrade, or export the model with the older release"
    else:
        way_out = ", and was then removed: use such a release, or export without it"
    return f"The op is in {releases.spans(having)}{way_out}.{instead}"
