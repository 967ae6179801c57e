"""`NAME=VALUE` on the command line: JSON, a Python literal, a bare word, or `@file.npy`."""

import ast
import contextlib
import json
import re
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np

from opdoc.base.errors import OpdocError
from opdoc.runtime.binding import part_named
from opdoc.schema.ops import Arg, Attr, Op

MAX_NESTING = 64
_WORDS = {"true": True, "false": False, "null": None, "nan": float("nan"), "inf": float("inf")}
_TOKEN = re.compile(r"""b?"(?:[^"\\]|\\.)*+"|b?'(?:[^'\\]|\\.)*+'|([^\s\[\](),"'][^\[\](),]*+)""")


def parse_arguments(op: Op, assignments: Iterable[str]) -> dict[str, object]:
    arguments: dict[str, object] = {}
    for assignment in assignments:
        name, equals, text = assignment.partition("=")
        if not equals:
            raise OpdocError(f"{assignment[:80]!r} is not NAME=VALUE.")
        if name in arguments:
            raise OpdocError(f"{op.name}: {name} is given twice.")
        try:
            arguments[name] = parse_value(text, _is_text(part_named(op, name)))
        except ValueError as error:
            raise OpdocError(f"{op.name}: {name} {error}.") from None
    return arguments


def _is_text(part: Arg | Attr) -> bool:
    if isinstance(part, Attr):
        return part.item_type in ("string", "func")
    return part.dtype == "string"


def parse_value(text: str, is_text: bool = False) -> Any:
    """With `is_text`, a bare word stays a string even if it looks like a number."""
    if text.startswith("@") and (not is_text or text.endswith(".npy")):
        return _load(text[1:])
    stripped = text.strip()
    if not stripped.startswith(("[", "(", '"', "'", 'b"', "b'")):
        return text if is_text else _word(stripped)
    if _depth(stripped) > MAX_NESTING:
        raise ValueError(f"nests deeper than the limit of {MAX_NESTING}")
    if not is_text or '"' in stripped:
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(stripped)
    words: list[Any] = []

    def set_aside(match: re.Match[str]) -> str:
        if not match[1]:
            return match[0]
        words.append(parse_value(match[1].strip(), is_text))
        return f"word{len(words) - 1}"

    try:
        with warnings.catch_warnings(action="ignore"):
            return _evaluate(ast.parse(_TOKEN.sub(set_aside, stripped), mode="eval").body, words)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        if is_text and not re.match(r"""\[\s*b?["']""", stripped):
            return text  # Such as the pattern `[a-z]+`.
        raise ValueError(f"is not valid JSON or a Python literal: {text[:60]}") from None


def _depth(text: str) -> int:
    depth = deepest = 0
    for bracket in re.findall(r"[\[\]()]", _TOKEN.sub("", text)):
        depth += 1 if bracket in "[(" else -1
        deepest = max(deepest, depth)
    return deepest


def _evaluate(node: ast.expr, words: list[Any]) -> Any:
    match node:
        case ast.List(items) | ast.Tuple(items):
            return [_evaluate(item, words) for item in items]
        case ast.Name(name) if re.fullmatch(r"word\d+", name):
            return words[int(name[4:])]
        case ast.Constant(str() | bytes() as value):
            return value
    raise ValueError


def _word(text: str) -> Any:
    if text.lower() in _WORDS or text == "None":
        return _WORDS.get(text.lower())
    for number in (int, lambda text: int(text, 0), float, complex):
        with contextlib.suppress(ValueError):
            if text.lower() != "j":
                return number(text)
    return text


def _load(path: str) -> Any:
    try:
        with open(path, "rb") as file:
            return np.lib.format.read_array(file, allow_pickle=False)
    except OSError as error:
        raise OpdocError(f"Cannot read {path}: {error.strerror}.") from None
    except Exception:  # NumPy's header parser raises many kinds.
        raise OpdocError(f"{path} is not a whole .npy file of numbers or strings.") from None
