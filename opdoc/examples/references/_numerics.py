"""Calculus by brute force, so that a reference can follow a definition."""

from collections.abc import Callable
from typing import Any

import numpy as np

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(100)


def integral(function: Callable[[Any], Any], start: float, stop: float) -> Any:
    half = (stop - start) / 2
    return half * np.sum(_WEIGHTS * function(start + half * (_NODES + 1)))


def derivative(function: Callable[[Any], Any], x: Any, step: float = 1e-4) -> Any:
    """Of a function of each element."""
    x = np.asarray(x, float)
    return (function(x + step) - function(x - step)) / (2 * step)


def gradient(function: Callable[[Any], Any], x: Any, upstream: Any) -> Any:
    """What backpropagation gives for `x`, if `upstream` is the gradient of the function's result."""
    x = np.asarray(x, float)
    steps = 1e-4 * np.eye(x.size).reshape(-1, *x.shape)
    slopes = [np.sum(upstream * (function(x + step) - function(x - step))) / 2e-4 for step in steps]
    return np.reshape(slopes, x.shape)


def each(function: Callable[..., Any], *arrays: Any) -> Any:
    return np.vectorize(function, otypes=[float])(*(np.asarray(array, float) for array in arrays))
