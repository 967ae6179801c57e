"""Haddock's shape with TensorFlow's own names: `Assign :: TensorType T => Ref T -> Tensor T -> Ref T`."""

import json
from functools import lru_cache

from opdoc.schema import dtypes
from opdoc.schema.ops import Arg, Arity, Attr, Op, TypeVariable, Value
from opdoc.signature.tokens import Row, Signature, Token, Tokens, build, joined, table, term, text_of


def signature(op: Op, *, short: bool = False) -> Signature:
    variables = op.type_variables
    names = {variable.name for variable in variables}
    arguments = [
        Row("", build("(", Token(attr.name, "attr"), ": ", attr_type(attr, attr.name in names), ")"), attr)
        for attr in op.attrs
        if attr.role == "required"
    ]
    arguments += [Row("", arg_type(arg), arg) for arg in op.inputs]
    results = [Row("", arg_type(arg), arg) for arg in op.outputs] or [Row("", (term("()", "unit"),))]
    rows = list(table([_constraint(variable, short) for variable in variables], arguments, results))
    for position, attr in enumerate(attr for attr in op.attrs if attr.name in names):
        if attr.role != "required":  # A required one has a row among the arguments.
            rows[position] = rows[position]._replace(part=attr)
    return Signature(op.name, tuple(rows))


def arg_type(arg: Arg) -> Tokens:
    return _tensor_type(arg.arity, arg.dtype, arg.type_attr, arg.ref)


def type_text(part: Arg | Attr) -> str:
    return text_of(arg_type(part) if isinstance(part, Arg) else attr_type(part))


@lru_cache(maxsize=2048)
def _tensor_type(arity: Arity, dtype: str | None, variable: str | None, ref: bool) -> Tokens:
    element = Token(dtype, "dtype", dtype) if dtype else Token(variable or "", "variable")
    if arity == "mixed":
        tensors = build(term("TensorList"), " ", element)
        return build(term("Ref"), " (", tensors, ")") if ref else tensors
    tensor = build(term("Ref" if ref else "Tensor"), " ", element)
    return build(term("[", "list"), tensor, term("]", "list")) if arity == "list" else tensor


def attr_type(attr: Attr, constrained_elsewhere: bool = False) -> Tokens:
    item: Tokens = (term(attr.item_type),)
    if attr.allowed and not constrained_elsewhere:
        if attr.item_type == "type":
            item = joined(" | ", _dtypes(attr.allowed))
        else:
            item = joined(" | ", [(Token(value_text(value, "string"), "value"),) for value in attr.allowed])
    return build("[", item, "]") if attr.is_list else item


@lru_cache(maxsize=2048)
def _constraint(variable: TypeVariable, short: bool) -> Tokens:
    name = Token(variable.name, "variable")
    if variable.allowed is None:
        return build(term(variable.constraint), " ", name)
    if short and variable.constraint == "OneOf":
        for class_name, members in dtypes.CLASSES.items():
            if members == set(variable.allowed):
                return build(term(class_name), " ", name)
    return build(term(variable.constraint), " [", joined(", ", _dtypes(variable.allowed)), "] ", name)


def _dtypes(names: tuple[str, ...]) -> list[Tokens]:
    return [(Token(name, "dtype", name),) for name in dtypes.ordered(names)]


def value_text(value: Value, type_name: str) -> str:
    """An attr's value as a user would write it: `"SAME"`, `[1, 1]`, `false`, `float32`."""
    if isinstance(value, tuple):
        return "[" + ", ".join(value_text(item, type_name) for item in value) + "]"
    if isinstance(value, str) and type_name not in ("string", "list(string)"):
        return value or "none"
    return json.dumps(value, ensure_ascii=False)


def minimum_text(attr: Attr) -> str:
    """What the attr's minimum demands, or nothing where it demands nothing."""
    if attr.minimum is None or (attr.is_list and attr.minimum <= 0):
        return ""
    noun = "item" if attr.minimum == 1 else "items"
    return f"at least {attr.minimum} {noun}" if attr.is_list else f"at least {attr.minimum}"
