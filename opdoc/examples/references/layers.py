"""Convolution, pooling, normalisation and losses, with channels last and no padding."""

from collections.abc import Callable
from itertools import groupby, product
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from opdoc.examples.references._numerics import gradient
from opdoc.examples.write.cookbook import Reference, reference, references


def _windows(x: Any, size: Any, strides: Any) -> Any:
    """Axes: the batch, the window's position, the channel, and the place within the window."""
    windows = sliding_window_view(x, tuple(size), tuple(range(1, x.ndim - 1)))
    windows = windows[tuple(slice(None, None, step) for step in strides)]
    return windows.reshape(*windows.shape[: x.ndim], -1)


def _products(input: Any, filter: Any, strides: Any) -> Any:
    weights = filter.reshape(-1, *filter.shape[-2:])
    return np.einsum("...ik,kio->...io", _windows(input, filter.shape[:-2], strides), weights)


@reference("Conv Conv2D Conv3D")
def convolve(input: Any, filter: Any, strides: Any) -> Any:
    return _products(input, filter, strides).sum(-2)


@reference("DepthwiseConv2dNative")
def depthwise(input: Any, filter: Any, strides: Any) -> Any:
    products = _products(input, filter, strides)
    return products.reshape(*products.shape[:-2], -1)


@reference("Dilation2D")
def dilate(input: Any, filter: Any, strides: Any) -> Any:
    return (_windows(input, filter.shape[:2], strides) + filter.reshape(-1, filter.shape[2]).T).max(-1)


def _by_input(forward: Reference) -> Reference:
    def backward(
        filter: Any, out_backprop: Any, strides: Any, input: Any = None, input_sizes: Any = ()
    ) -> Any:
        at = np.zeros(input_sizes) if input is None else input
        return gradient(lambda x: forward(x, filter, strides), at, out_backprop)

    return backward


def _by_filter(forward: Reference) -> Reference:
    def backward(
        input: Any, out_backprop: Any, strides: Any, filter: Any = None, filter_sizes: Any = ()
    ) -> Any:
        at = np.zeros(filter_sizes) if filter is None else filter
        return gradient(lambda weights: forward(input, weights, strides), at, out_backprop)

    return backward


def _pool(reduce: Callable[..., Any], x: Any, ksize: Any, strides: Any) -> Any:
    return reduce(_windows(x, ksize[1:-1], strides), -1)


@reference("MaxPoolGradGrad MaxPoolGradGradV2 MaxPool3DGradGrad")
def at_maxima(orig_input: Any, grad: Any, ksize: Any, strides: Any) -> Any:
    places = _pool(np.argmax, orig_input, ksize, strides)[..., None]
    return np.take_along_axis(_windows(grad, ksize[1:-1], strides), places, -1)[..., 0]


def _log_softmax(logits: Any) -> Any:
    return logits - np.log(np.exp(logits).sum(-1, keepdims=True))


@reference("SoftmaxCrossEntropyWithLogits")
def cross_entropy(features: Any, labels: Any) -> Any:
    def loss(logits: Any) -> Any:
        return -(labels * _log_softmax(logits)).sum(-1)

    return loss(features), gradient(loss, features, 1)


@reference("LRN")
def local_response(input: Any, depth_radius: int, bias: float, alpha: float, beta: float) -> Any:
    channels = np.arange(input.shape[-1])
    return input / (bias + alpha * input**2 @ (abs(channels[:, None] - channels) <= depth_radius)) ** beta


@reference("FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3")
def batch_norm(x: Any, scale: Any, offset: Any, epsilon: float) -> Any:
    mean = x.mean((0, 1, 2))
    return (x - mean) / np.sqrt(x.var((0, 1, 2)) + epsilon) * scale + offset, mean


@reference("FusedBatchNormGrad FusedBatchNormGradV2 FusedBatchNormGradV3")
def batch_norm_gradient(y_backprop: Any, x: Any, scale: Any, epsilon: float) -> Any:
    return (
        gradient(lambda x: batch_norm(x, scale, 0, epsilon)[0], x, y_backprop),
        gradient(lambda scale: batch_norm(x, scale, 0, epsilon)[0], scale, y_backprop),
        y_backprop.sum((0, 1, 2)),
    )


@reference("BatchNormWithGlobalNormalization")
def global_norm(t: Any, m: Any, v: Any, beta: Any, gamma: Any, variance_epsilon: float) -> Any:
    return (t - m) / np.sqrt(v + variance_epsilon) * gamma + beta


@reference("CTCLoss")
def ctc_loss(inputs: Any, labels_values: Any) -> Any:
    """For one sequence: the probability of all the paths that spell its labels. The last class is blank."""
    steps, _, classes = inputs.shape
    paths = [
        path
        for path in product(range(classes), repeat=steps)
        if [label for label, _ in groupby(path) if label != classes - 1] == list(labels_values)
    ]

    def loss(logits: Any) -> Any:
        return -np.log(sum(np.exp(_log_softmax(logits)[range(steps), 0, path].sum()) for path in paths))

    return [loss(inputs)], gradient(loss, inputs, 1)


references(
    {
        "Conv2DBackpropInput Conv3DBackpropInput Conv3DBackpropInputV2": _by_input(convolve),
        "Conv2DBackpropFilter Conv3DBackpropFilter Conv3DBackpropFilterV2": _by_filter(convolve),
        "DepthwiseConv2dNativeBackpropInput": _by_input(depthwise),
        "DepthwiseConv2dNativeBackpropFilter": _by_filter(depthwise),
        "Dilation2DBackpropInput": _by_input(dilate),
        "Dilation2DBackpropFilter": _by_filter(dilate),
        "FusedPadConv2D": lambda input, paddings, filter, mode, strides: convolve(
            np.pad(input, paddings, mode.lower()), filter, strides
        ),
        "AvgPool": lambda value, ksize, strides: _pool(np.mean, value, ksize, strides),
        "AvgPool3D QuantizedAvgPool": lambda input, ksize, strides: _pool(np.mean, input, ksize, strides),
        "MaxPool MaxPoolV2 MaxPool3D MaxPoolWithArgmax QuantizedMaxPool": lambda input, ksize, strides: _pool(
            np.max, input, ksize, strides
        ),
        "AvgPoolGrad AvgPool3DGrad": lambda orig_input_shape, grad, ksize, strides: gradient(
            lambda x: _pool(np.mean, x, ksize, strides), np.zeros(orig_input_shape), grad
        ),
        "MaxPoolGrad MaxPoolGradV2 MaxPool3DGrad": lambda orig_input, grad, ksize, strides: gradient(
            lambda x: _pool(np.max, x, ksize, strides), orig_input, grad
        ),
        "MaxPoolGradWithArgmax": lambda input, grad, argmax: np.bincount(
            argmax.ravel(), grad.ravel(), input.size
        ).reshape(input.shape),
        "BiasAdd BiasAddV1": lambda value, bias: value + bias,
        "BiasAddGrad": lambda out_backprop: out_backprop.reshape(-1, out_backprop.shape[-1]).sum(0),
        "Softmax": lambda logits: np.exp(_log_softmax(logits)),
        "LogSoftmax": _log_softmax,
        "SparseSoftmaxCrossEntropyWithLogits": lambda features, labels: cross_entropy(
            features, np.eye(features.shape[1])[labels]
        ),
        "LRNGrad": lambda input_grads, input_image, depth_radius, bias, alpha, beta: gradient(
            lambda x: local_response(x, depth_radius, bias, alpha, beta), input_image, input_grads
        ),
    }
)
