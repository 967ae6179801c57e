"""The notation of the tensorflow/haskell bindings, extended to the ops and dtypes that they lack."""

from opdoc.schema.ops import Arg, Attr, Op, TypeVariable
from opdoc.signature.tokens import Row, Signature, Token, Tokens, build, joined, table, term

_RESERVED = frozenset(
    """case class data default deriving do else foreign if import in infix infixl infixr instance let
    module newtype of then type where mdo rec proc""".split()  # noqa: SIM905
)
# In the order of a OneOf.
_TYPES = {
    "Complex Double": ("complex128",),
    "Complex Float": ("complex64",),
    "Bool": ("bool",),
    "ByteString": ("string",),
    "Int16": ("int16", "qint16"),
    "Int32": ("int32", "qint32"),
    "Int64": ("int64",),
    "Int8": ("int8",),
    "Word16": ("uint16", "float16", "bfloat16", "quint16"),
    "Word32": ("uint32",),
    "Word64": ("uint64",),
    "Word8": ("uint8", "qint8", "quint8"),
    "Double": ("float64",),
    "Float": ("float32",),
    "ResourceHandle": ("resource",),
    "Variant": ("variant",),
}
_TYPE_OF = {dtype: name for name, members in _TYPES.items() for dtype in members}
_ORDER = {name: position for position, name in enumerate(_TYPES)}
_ATTR_TYPES = {
    "bool": "Bool",
    "int": "Int64",
    "float": "Float",
    "string": "ByteString",
    "type": "DataType",
    "shape": "Shape",
    "list(type)": "DataType",
    "func": "Function",
    "list(func)": "Function",
}


def name(text: str) -> str:
    lowered = text[:1].lower() + text[1:]
    return f"{lowered}'" if lowered in _RESERVED else lowered


def signatures(op: Op) -> tuple[Signature, Signature]:
    """The plain entry, and the primed one that takes `OpParams` first."""
    variables = op.type_variables
    monadic = op.stateful or not op.outputs or any(arg.ref or arg.dtype == "resource" for arg in op.inputs)
    context = ([build(term("MonadBuild"), " m'")] if monadic else []) + [
        _constraint(variable) for variable in variables
    ]
    bound = [f"v'{position}" for position, arg in enumerate(op.inputs, 1) if not arg.ref]
    bound += [name(variable.name) for variable in variables] + (["m'"] if monadic else [])
    constraints = build("(", joined(", ", context), ")") if len(context) > 1 else build(*context)
    head = [build(Token("forall", "keyword"), f" {' '.join(bound)}. ", constraints)] if context else []

    hidden = {variable.name for variable in variables}
    explicit = [
        a for a in op.attrs if a.role == "required" and a.name not in hidden and a.type in _ATTR_TYPES
    ]
    arguments = [Row("", _attr_type(attr), attr) for attr in sorted(explicit, key=lambda attr: attr.name)]
    arguments += [
        Row("", _tensor(arg, Token(f"v'{n}", "variable")), arg) for n, arg in enumerate(op.inputs, 1)
    ]

    def entry(suffix: str, first: list[Row]) -> Signature:
        return Signature(name(op.name) + suffix, _rows(op, monadic, head, first + arguments))

    return entry("", []), entry("'", [Row("", (term("OpParams"),))])


def _rows(op: Op, monadic: bool, head: list[Tokens], arguments: list[Row]) -> tuple[Row, ...]:
    if not op.outputs:
        return table(head, arguments, [Row("", build("m' ", term("ControlNode")))])
    results = [Row("", _tensor(arg, term("Value" if monadic else "Build")), arg) for arg in op.outputs]
    rows = list(table(head, arguments, results))
    if monadic:
        first = rows[-len(results)]
        if len(results) > 1:
            first = first._replace(lead=first.lead.replace("(", "m' ("))
        elif op.outputs[0].arity == "list":
            first = first._replace(tokens=build("m' ", first.tokens))
        else:
            first = first._replace(tokens=build("m' (", first.tokens, ")"))
        rows[-len(results)] = first
    return tuple(rows)


def _dtype(dtype: str) -> Token:
    known = _TYPE_OF.get(dtype)
    return Token(known or "".join(map(str.capitalize, dtype.split("_"))), "dtype", dtype)


def _constraint(variable: TypeVariable) -> Tokens:
    own = Token(name(variable.name), "variable")
    if variable.allowed is None:
        return build(term(variable.constraint), " ", own)
    distinct = {token.text: token for token in map(_dtype, sorted(variable.allowed))}
    ordered = sorted(distinct.values(), key=lambda token: (_ORDER.get(token.text, len(_ORDER)), token.text))
    return build(term(variable.constraint), " '[", joined(", ", [(token,) for token in ordered]), "] ", own)


def _attr_type(attr: Attr) -> Tokens:
    item = term(_ATTR_TYPES[attr.type], attr.item_type)
    return build("[", item, "]") if attr.is_list else (item,)


def _tensor(arg: Arg, kind: Token) -> Tokens:
    element: Tokens = (_dtype(arg.dtype),) if arg.dtype else (Token(name(arg.type_attr or ""), "variable"),)
    if " " in element[0].text:
        element = build("(", element, ")")
    constructor = term("TensorList" if arg.arity == "mixed" else "Tensor")
    tensor = build(constructor, " ", term("Ref") if arg.ref else kind, " ", element)
    return build("[", tensor, "]") if arg.arity == "list" else tensor
