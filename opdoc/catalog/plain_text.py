"""An op's summary as a whole sentence, and without markup where none can be shown."""

import re

from opdoc.schema.ops import Op

_LINK = re.compile(r"\[([^\[\]]+)\] ?\(http[^()]*\)")
_FRACTION = re.compile(r"\\frac\{([^{}]*)\}\{([^{}]*)\}")
_UNFINISHED = re.compile(r"\b(an?|the|to|do|of|as|at|and|or|with|for|from|in|on|by)$")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)\.(\s|$)")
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


def rejoined(summary: str, description: str) -> tuple[str, str]:
    """TensorFlow cuts a summary at its first line, even in the middle of a sentence."""
    paragraph, _, remainder = description.lstrip(" ").partition("\n\n")
    goes_on = re.match(r"[a-z(`][^`]", paragraph) or (paragraph and _UNFINISHED.search(summary))
    if not summary or not goes_on or re.search(r"[.:!?]\)?$|=", summary):
        return summary, description
    cut = ending.start() + 1 if (ending := _SENTENCE_END.search(paragraph)) else len(paragraph)
    if re.search(r"=|```|:$", paragraph[:cut]):
        return summary, description
    whole = " ".join(f"{summary} {paragraph[:cut]}".split())
    return re.sub(r" \.$", ".", whole), f"{paragraph[cut:].lstrip()}\n\n{remainder}".strip("\n")


def lead(op: Op) -> str:
    """The summary as it is shown. The catalog keeps a definition's own, however that was cut."""
    summary, description = rejoined(op.summary, op.description)
    return re.sub(r",$", ".", summary if description else re.sub(r"(?<=\.) (This|It)( op)?$", "", summary))


def body(op: Op) -> str:
    """The description that goes with `lead`."""
    return rejoined(op.summary, op.description)[1]
