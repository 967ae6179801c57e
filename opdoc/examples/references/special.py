"""Special functions, from the integrals and series that define them."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import cos, cosh, exp, pi, sin, sinh

from opdoc.examples.references._numerics import derivative, each, integral
from opdoc.examples.write.cookbook import Reference, references

# Far enough out for exp(-x * cosh(t)) to have vanished.
_FAR = 8


def _of_x(function: Callable[[float], Any]) -> Reference:
    return lambda x: each(function, x)


def _bessel(n: int) -> dict[str, Callable[[float], Any]]:
    def i(x: float) -> Any:
        return integral(lambda t: exp(x * cos(t)) * cos(n * t), 0, pi) / pi

    def k(x: float) -> Any:
        return integral(lambda t: exp(-x * cosh(t)) * cosh(n * t), 0, _FAR)

    def y(x: float) -> Any:
        tail = integral(lambda t: (exp(n * t) + (-1) ** n * exp(-n * t)) * exp(-x * sinh(t)), 0, _FAR)
        return (integral(lambda t: sin(x * sin(t) - n * t), 0, pi) - tail) / pi

    return {
        f"BesselI{n}": i,
        f"BesselI{n}e": lambda x: i(x) * exp(-abs(x)),
        f"BesselJ{n}": lambda x: integral(lambda t: cos(n * t - x * sin(t)), 0, pi) / pi,
        f"BesselK{n}": k,
        f"BesselK{n}e": lambda x: k(x) * exp(x),
        f"BesselY{n}": y,
    }


def _lower_gamma(a: float, x: float) -> float:
    return sum(math.exp((a + n) * math.log(x) - x - math.lgamma(a + n + 1)) for n in range(100))


def _zeta(x: float, q: float) -> float:
    terms = 1000
    return float(np.sum((q + np.arange(terms)) ** -x) + (q + terms - 0.5) ** (1 - x) / (x - 1))


def _beta(a: float, b: float, x: float) -> Any:
    return integral(lambda t: t ** (a - 1) * (1 - t) ** (b - 1), 0, x)


def _gamma_sample_gradient(alpha: Any, sample: Any) -> Any:
    """How the sample moves with alpha while its quantile stays the same."""
    by_alpha = derivative(lambda a: each(_lower_gamma, a, sample), alpha)
    return -by_alpha / derivative(lambda x: each(_lower_gamma, alpha, x), sample)


_UNARY: dict[str, Callable[[float], Any]] = {
    **_bessel(0),
    **_bessel(1),
    "Lgamma": math.lgamma,
    "Digamma": lambda x: derivative(math.lgamma, x),
    "Dawsn": lambda x: integral(lambda t: exp(t**2 - x**2), 0, x),
    "Expint": lambda x: np.euler_gamma + math.log(x) + integral(lambda t: np.expm1(t) / t, 0, x),
    "FresnelCos": lambda x: integral(lambda t: cos(pi * t**2 / 2), 0, x),
    "FresnelSin": lambda x: integral(lambda t: sin(pi * t**2 / 2), 0, x),
    "Spence": lambda x: 0 if x == 1 else integral(lambda t: np.log(t) / (1 - t), 1, x),
}

references({name: _of_x(function) for name, function in _UNARY.items()})
references(
    {
        "Igamma": lambda a, x: each(_lower_gamma, a, x),
        "Igammac": lambda a, x: 1 - each(_lower_gamma, a, x),
        "IgammaGradA": lambda a, x: derivative(lambda a: each(_lower_gamma, a, x), a),
        "RandomGammaGrad": _gamma_sample_gradient,
        "Betainc": lambda a, b, x: each(_beta, a, b, x) / each(_beta, a, b, 1),
        "Zeta": lambda x, q: each(_zeta, x, q),
        "Polygamma": lambda a, x: (-1) ** (a + 1) * each(math.gamma, a + 1) * each(_zeta, a + 1, x),
    }
)
