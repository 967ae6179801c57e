"""Whatever comes from a catalog, a model or a query stays text in a terminal or a CI log."""

import re

_CONTROLS = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
# What GitHub Actions would take for a command of its own.
_WORKFLOW_COMMAND = re.compile(
    r"(?m)(?<=^:):(?=[a-z][a-z-]*[ :])|(?<=\s:):(?=[a-z][a-z-]*(?:::| \w+=))|(?<=#)#(?=\[)"
)


def printable(text: str) -> str:
    """Control characters as escapes, so that they cannot drive the terminal."""
    text = _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)
    return _WORKFLOW_COMMAND.sub(r" \g<0>", text) if "::" in text or "##[" in text else text


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))
