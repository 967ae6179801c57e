"""Ops on integers that stand for real numbers."""

from typing import Any

import numpy as np

from opdoc.examples.write.cookbook import reference, references


@reference("FakeQuantWithMinMaxArgs FakeQuantWithMinMaxVars FakeQuantWithMinMaxVarsPerChannel")
def to_levels(inputs: Any, min: Any, max: Any, num_bits: Any) -> Any:
    """For a range in which zero is one of the levels."""
    step = (max - min) / (2**num_bits - 1)
    return np.round(np.clip(inputs, min, max) / step) * step


@reference("FakeQuantWithMinMaxVarsGradient FakeQuantWithMinMaxVarsPerChannelGradient")
def straight_through(gradients: Any, inputs: Any, min: Any, max: Any) -> Any:
    below, above = inputs < min, inputs > max
    return gradients * ~(below | above), (gradients * below).sum(0), (gradients * above).sum(0)


@reference("UniformQuantize")
def quantize(
    input: Any, scales: Any, zero_points: Any, quantization_min_val: int, quantization_max_val: int
) -> Any:
    return np.clip(np.round(input / scales) + zero_points, quantization_min_val, quantization_max_val)


references(
    {
        "FakeQuantWithMinMaxArgsGradient": lambda gradients, inputs, min, max: straight_through(
            gradients, inputs, min, max
        )[0],
        "QuantizeAndDequantize QuantizeAndDequantizeV2 QuantizeAndDequantizeV3 QuantizeAndDequantizeV4": (
            lambda input, input_min, input_max, num_bits: to_levels(input, input_min, input_max, num_bits)
        ),
        "QuantizeV2": lambda input, min_range, max_range: np.round(
            (input - min_range) * 255 / (max_range - min_range)
        ).clip(0, 255),
        "Dequantize": lambda input, min_range, max_range: min_range + input * (max_range - min_range) / 255,
        "UniformDequantize": lambda input, scales, zero_points: (input - zero_points) * scales,
        "UniformQuantizedClipByValue": lambda operand, min, max: operand.clip(min, max),
    }
)
