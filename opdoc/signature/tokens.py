"""A signature as rows of tokens, which views turn into text, links or colours."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from opdoc.schema.ops import Arg, Attr


class Token(NamedTuple):
    """`target` is the dtype, or the term of the notation, that the token stands for."""

    text: str
    kind: Literal["plain", "term", "dtype", "variable", "attr", "value", "keyword"] = "plain"
    target: str = ""


Tokens = tuple[Token, ...]


class Row(NamedTuple):
    """One line of Haddock's argument table: what leads it, the type, and the part it describes."""

    lead: str
    tokens: Tokens
    part: Arg | Attr | None = None
    close: str = ""


class Signature(NamedTuple):
    name: str
    rows: tuple[Row, ...]

    @property
    def text(self) -> str:
        rows = (f"{spaced(row.lead)}{text_of(row.tokens)}{row.close}" for row in self.rows)
        return self.name + "".join(rows)


def text_of(tokens: Tokens) -> str:
    return "".join([token.text for token in tokens])


def spaced(lead: str) -> str:
    """A row's lead, as it stands in a signature on one line."""
    return ", " if lead == "," else f" {lead}" if lead.endswith("(") else f" {lead} "


def term(text: str, target: str = "") -> Token:
    return Token(text, "term", target or text)


def build(*parts: str | Token | Iterable[Token]) -> Tokens:
    """Tokens from plain text, single tokens and runs of them."""
    tokens: list[Token] = []
    for part in parts:
        if isinstance(part, str):
            tokens.append(Token(part))
        elif isinstance(part, Token):
            tokens.append(part)
        else:
            tokens += part
    return tuple(tokens)


def joined(separator: str, items: Iterable[Tokens]) -> Tokens:
    return tuple(token for item in items for token in (Token(separator), *item))[1:]


def table(context: Sequence[Tokens], arguments: Sequence[Row], results: Sequence[Row]) -> tuple[Row, ...]:
    """Lay out `:: context => argument -> result`. Several constraints or results form a tuple."""
    rows = list(_grouped("::", [Row("", tokens) for tokens in context]))
    lead = "=>" if context else "::"
    for argument in arguments:
        rows.append(Row(lead, argument.tokens, argument.part))
        lead = "->"
    return (*rows, *_grouped(lead, results))


def _grouped(lead: str, rows: Sequence[Row]) -> Iterable[Row]:
    if len(rows) == 1:
        yield rows[0]._replace(lead=lead)
    elif rows:
        yield rows[0]._replace(lead=f"{lead} (")
        yield from (row._replace(lead=",") for row in rows[1:-1])
        yield rows[-1]._replace(lead=",", close=")")
