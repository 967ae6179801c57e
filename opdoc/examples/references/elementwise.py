"""Functions of each element."""

import math
from collections.abc import Callable
from statistics import NormalDist
from typing import Any

import numpy as np

from opdoc.examples.references._numerics import derivative, each
from opdoc.examples.write.cookbook import Reference, references

_SELU_SCALE, _SELU_ALPHA = 1.0507009873554805, 1.6732632423543772


def _of_x(function: Callable[[Any], Any]) -> Reference:
    return lambda x: function(x)


def _of_x_and_y(function: Callable[[Any, Any], Any]) -> Reference:
    return lambda x, y: function(x, y)


def _sigmoid(x: Any) -> Any:
    return 1 / (1 + np.exp(-x))


_UNARY: dict[str, Callable[[Any], Any]] = {
    "Abs ComplexAbs": np.abs,
    "Acos": np.arccos,
    "Acosh": np.arccosh,
    "Asin": np.arcsin,
    "Asinh": np.arcsinh,
    "Atan": np.arctan,
    "Atanh": np.arctanh,
    "Ceil": np.ceil,
    "Cos": np.cos,
    "Cosh": np.cosh,
    "Exp": np.exp,
    "Expm1": np.expm1,
    "Floor": np.floor,
    "Inv Reciprocal": np.reciprocal,
    "Invert LogicalNot": np.invert,
    "IsFinite": np.isfinite,
    "IsInf": np.isinf,
    "IsNan": np.isnan,
    "Log": np.log,
    "Log1p": np.log1p,
    "Neg": np.negative,
    "Rint Round": np.rint,
    "Sigmoid": _sigmoid,
    "Sign": np.sign,
    "Sin": np.sin,
    "Sinh": np.sinh,
    "Sqrt": np.sqrt,
    "Square": np.square,
    "Tan": np.tan,
    "Tanh": np.tanh,
}
_BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "Add AddV2": np.add,
    "BitwiseAnd LogicalAnd": np.bitwise_and,
    "BitwiseOr LogicalOr": np.bitwise_or,
    "BitwiseXor": np.bitwise_xor,
    "Div RealDiv": lambda x, y: np.trunc(x / y) if x.dtype.kind in "iu" else x / y,
    "Equal": np.equal,
    "FloorDiv": np.floor_divide,
    "FloorMod": np.mod,
    "Greater": np.greater,
    "GreaterEqual": np.greater_equal,
    "LeftShift": np.left_shift,
    "Less": np.less,
    "LessEqual": np.less_equal,
    "Maximum": np.maximum,
    "Minimum": np.minimum,
    "Mod TruncateMod": np.fmod,
    "Mul": np.multiply,
    "NotEqual": np.not_equal,
    "Pow": np.power,
    "RightShift": np.right_shift,
    "Sub": np.subtract,
}

references({names: _of_x(function) for names, function in _UNARY.items()})
references({names: _of_x_and_y(function) for names, function in _BINARY.items()})
references(
    {
        "Rsqrt": lambda x: x**-0.5,
        "Erf": lambda x: each(math.erf, x),
        "Erfc": lambda x: each(math.erfc, x),
        "Erfinv": lambda x: each(NormalDist().inv_cdf, (x + 1) / 2) / math.sqrt(2),
        "Ndtri": lambda x: each(NormalDist().inv_cdf, x),
        "PopulationCount": lambda x: np.unpackbits(x[..., None].view(np.uint8), axis=-1).sum(-1),
        "AddN AccumulateNV2": lambda inputs: sum(inputs),
        "Atan2": lambda y, x: np.arctan2(y, x),
        "ApproximateEqual": lambda x, y, tolerance: abs(x - y) < tolerance,
        "DivNoNan": lambda x, y: np.where(y == 0, 0, x / y),
        "MulNoNan": lambda x, y: np.where(y == 0, 0, x * y),
        "NextAfter": lambda x1, x2: np.nextafter(x1, x2),
        "SquaredDifference": lambda x, y: (x - y) ** 2,
        "TruncateDiv": lambda x, y: np.trunc(x / y),
        "Xdivy": lambda x, y: np.where(x == 0, 0, x / y),
        "Xlogy": lambda x, y: np.where(x == 0, 0, x * np.log(y)),
        "Xlog1py": lambda x, y: np.where(x == 0, 0, x * np.log1p(y)),
        "ClipByValue": lambda t, clip_value_min, clip_value_max: np.clip(t, clip_value_min, clip_value_max),
        "Select SelectV2": lambda condition, t, e: np.where(condition, t, e),
        "Cast": lambda x, DstT: x.astype(DstT),
        "Bitcast": lambda input, type: input[..., None].view(type),
        "Complex": lambda real, imag: real + 1j * imag,
        "Real": lambda input: input.real,
        "Imag": lambda input: input.imag,
        "Conj": lambda input: input.conj(),
        "Angle": lambda input: np.angle(input),
        "Relu": lambda features: np.maximum(features, 0),
        "Relu6": lambda features: np.clip(features, 0, 6),
        "LeakyRelu": lambda features, alpha: np.where(features > 0, features, alpha * features),
        "Elu": lambda features: np.where(features > 0, features, np.expm1(features)),
        "Selu": lambda features: (
            _SELU_SCALE * np.where(features > 0, features, _SELU_ALPHA * np.expm1(features))
        ),
        "Softplus": lambda features: np.logaddexp(features, 0),
        "Softsign": lambda features: features / (1 + abs(features)),
        "ReluGrad": lambda gradients, features: gradients * (features > 0),
        "Relu6Grad": lambda gradients, features: gradients * (features > 0) * (features < 6),
        "LeakyReluGrad": lambda gradients, features, alpha: gradients * np.where(features > 0, 1, alpha),
        "EluGrad": lambda gradients, outputs: gradients * np.where(outputs > 0, 1, outputs + 1),
        "SeluGrad": lambda gradients, outputs: (
            gradients * np.where(outputs > 0, _SELU_SCALE, outputs + _SELU_SCALE * _SELU_ALPHA)
        ),
        "SoftplusGrad": lambda gradients, features: gradients * _sigmoid(features),
        "SoftsignGrad": lambda gradients, features: gradients / (1 + abs(features)) ** 2,
        # These are given the function's result, so its slope is taken at the inverse of y.
        "InvGrad ReciprocalGrad": lambda y, dy: dy * derivative(np.reciprocal, 1 / y),
        "SqrtGrad": lambda y, dy: dy * derivative(np.sqrt, y**2),
        "RsqrtGrad": lambda y, dy: dy * derivative(lambda x: x**-0.5, y**-2),
        "SigmoidGrad": lambda y, dy: dy * derivative(_sigmoid, np.log(y / (1 - y))),
        "TanhGrad": lambda y, dy: dy * derivative(np.tanh, np.arctanh(y)),
    }
)
