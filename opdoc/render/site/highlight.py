"""Python as highlighted HTML, in the classes that Material styles."""

from functools import lru_cache
from typing import ClassVar

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import RegexLexer
from pygments.token import Comment, Generic, Keyword, Number, String, Text

_KEYWORDS = "import|from|as|def|return|lambda|with|for|in|if|else|while|try|except|and|or|not|True|False|None"


class _SnippetLexer(RegexLexer):
    """Enough for short snippets, at a fifth of the time and size that the full Python lexer takes."""

    tokens: ClassVar = {
        "root": [
            (r"^(?:>>>|\.\.\.)(?= |$)", Generic.Prompt),
            (rf"(?:{_KEYWORDS})\b", Keyword),
            (r"""[rbf]?(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')""", String),
            (r"[A-Za-z_][\w.]*[ (=]*", Text),
            (r"\d[\w.]*", Number),
            (r"#.*", Comment),
            (r"[^\w\"'#\n]+|[\s\S]", Text),
        ]
    }


_LEXER = _SnippetLexer(stripnl=False)
_FORMATTER = HtmlFormatter[str](nowrap=True)


def python(code: str) -> Markup:
    return Markup("\n".join(map(_line, code.rstrip("\n").split("\n"))))


@lru_cache(maxsize=4096)
def _line(line: str) -> str:
    return highlight(line, _LEXER, _FORMATTER).rstrip("\n")
