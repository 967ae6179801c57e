"""Strings and Unicode, for vectors of strings."""

import base64
import re
from typing import Any

import numpy as np

from opdoc.examples.write.cookbook import reference, references


def _bytes(text: Any) -> Any:
    """The same whether it came as an attr or as a tensor."""
    return text.encode() if isinstance(text, str) else text.item()


@reference("StringSplit StringSplitV2")
def split(input: Any, delimiter: Any = None, sep: Any = None) -> Any:
    rows = [text.split(_bytes(sep if delimiter is None else delimiter)) for text in input]
    indices = [[i, j] for i, row in enumerate(rows) for j in range(len(row))]
    return indices, [rows[i][j] for i, j in indices], [len(rows), max(map(len, rows))]


@reference("UnicodeDecode UnicodeDecodeWithOffsets")
def decode(input: Any, input_encoding: str) -> Any:
    texts = [text.decode(input_encoding) for text in input]
    return np.cumsum([0, *map(len, texts)]), [ord(character) for character in "".join(texts)]


references(
    {
        "AsString": lambda input, precision: [f"{number:.{precision}f}" for number in input],
        "EncodeBase64": lambda input: [base64.urlsafe_b64encode(text).rstrip(b"=") for text in input],
        "DecodeBase64": lambda input: [base64.urlsafe_b64decode(text + b"==") for text in input],
        "ReduceJoin": lambda inputs, reduction_indices, separator: [
            _bytes(separator).join(row) for row in np.moveaxis(inputs, int(reduction_indices), -1)
        ],
        "StringJoin": lambda inputs, separator: [
            _bytes(separator).join(parts) for parts in zip(*inputs, strict=True)
        ],
        "UnsortedSegmentJoin": lambda inputs, segment_ids, num_segments, separator: [
            _bytes(separator).join(inputs[segment_ids == segment]) for segment in range(num_segments)
        ],
        "RegexFullMatch StaticRegexFullMatch": lambda input, pattern: [
            bool(re.fullmatch(_bytes(pattern), text)) for text in input
        ],
        "RegexReplace StaticRegexReplace": lambda input, pattern, rewrite: [
            re.sub(_bytes(pattern), _bytes(rewrite), text) for text in input
        ],
        "StringFormat": lambda inputs, template: template % tuple(inputs),
        "StringLength": lambda input: [len(text) for text in input],
        "StringLower": lambda input: [text.lower() for text in input],
        "StringUpper": lambda input: [text.upper() for text in input],
        "StringStrip": lambda input: [text.strip() for text in input],
        "Substr": lambda input, pos, len: [text[pos : pos + len] for text in input],
        "UnicodeEncode": lambda input_values, input_splits, output_encoding: [
            "".join(map(chr, row)).encode(output_encoding)
            for row in np.split(input_values, input_splits[1:-1])
        ],
        "UnicodeTranscode": lambda input, input_encoding, output_encoding: [
            text.decode(input_encoding).encode(output_encoding) for text in input
        ],
    }
)
