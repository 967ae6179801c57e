"""Which category an op belongs to, and whether it is one of TensorFlow's own test ops."""

import re

from opdoc.schema.ops import Visibility

_MERGED = {
    **dict.fromkeys(("ragged_array", "ragged_conversion", "ragged_math"), "ragged"),
    **dict.fromkeys(("decode_proto", "encode_proto"), "proto"),
    **dict.fromkeys(("random_index_shuffle", "stateless_random_v2"), "stateless_random"),
    **dict.fromkeys(("mlir_passthrough", "user", "check_preemption", "sync", "filesystem"), "other"),
    "audio_microfrontend": "audio",
    "manip": "array",
    "tpu_partition": "tpu",
    "trt": "tensorrt",
}
# For ops without a Python wrapper, whose module would otherwise name the category.
_BY_NAME = (
    (r"^Risc", "risc"),
    (r"^DTensor", "dtensor"),
    (r"TPU|Tpu|DedupData|^XlaSparse", "tpu"),
    (r"^Xla", "xla"),
    (r"TRT", "tensorrt"),
)
_UNWRAPPED_TEST_OPS = {"ConstructionFails"}


def classify(name: str, module: str | None, library: str | None) -> tuple[Visibility, str]:
    """From the op's name, its wrapper's module and the custom library that registered it."""
    if name.startswith("_"):
        return "internal", library or "internal"
    if library:
        return "public", library
    if name in _UNWRAPPED_TEST_OPS or (module or "").endswith(".test_ops"):
        return "test", "test"
    if module is None or "." not in module:
        return "public", next(
            (category for pattern, category in _BY_NAME if re.search(pattern, name)), "other"
        )
    if ".tpu." in module:
        return "public", "tpu"
    stem = re.sub(r"^gen_|_ops?(?=_v\d$|$)", "", module.rpartition(".")[2])
    return "public", _MERGED.get(stem, stem)
