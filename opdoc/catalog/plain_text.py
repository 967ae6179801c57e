"""A summary where no markup can be shown: in a search row, or a page's description."""

import re

_LINK = re.compile(r"\[([^\[\]]+)\] ?\(http[^()]*\)")
_FRACTION = re.compile(r"\\frac\{([^{}]*)\}\{([^{}]*)\}")
_SYMBOLS = {
    "psi": "ψ",
    "zeta": "ζ",
    "sum": "Σ",
    "infty": "∞",
    "cdot": "·",
    "times": "×",
    "pi": "π",
    "leq": "≤",
    "geq": "≥",
}


def plain(text: str) -> str:
    text = _FRACTION.sub(r"\1/\2", _LINK.sub(r"\1", text))
    text = re.sub(r"\\{1,2}[()]|\$\$|`", "", text)
    text = re.sub(r"\\{1,2}([A-Za-z]+)", lambda match: _SYMBOLS.get(match[1], match[1]), text)
    return " ".join(re.sub(r"([_^])\{([^{}]*)\}", r"\1(\2)", text).split())
