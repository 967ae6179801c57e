"""An op's prose as HTML. Nothing in it can add markup of its own or load from another host."""

import html
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any
from xml.etree import ElementTree

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup

from opdoc.render import markup
from opdoc.render.site import highlight

# One paragraph of words and code spans. Most texts are no more, and need no Markdown parser.
_WORDS = r"[A-Za-z0-9 ,.;:'\"()/?%+-]|(?<=[A-Za-z0-9])_|\n(?=[A-Za-z(]|`[^`])"
_PLAIN = re.compile(rf"(?=[A-Za-z`]|\d+-D)(?:{_WORDS}|`[^`\s\\$<@](?:[^`\n\\$<@]*[^`\s\\$<@])?`(?!`))*+")
_NOT_PLAIN = re.compile(r" \n|<-|\]\(| $")
_CODE_SPAN = re.compile(r"`([^`]+)`")
_URL = re.compile(r"https?://(?:[\w./#%=?~+:-]|&amp;)*[\w/]")
_MATH_ATTRIBUTES = {"display", "stretchy", "fence", "form", "mathvariant", "accent", "width", "columnalign"}


class Prose(RendererHTML):
    """Its public methods, but for the first two, are markdown-it's rules by token type."""

    def __init__(self, templates: Any, op_urls: Mapping[str, str]) -> None:
        super().__init__()
        self._templates = templates
        self._op_urls = op_urls
        self._blocks = lru_cache(maxsize=8192)(self._render_blocks)

    def blocks(self, text: str) -> Markup:
        return self._blocks(text) if text else Markup()

    def line(self, text: str) -> Markup:
        """A summary, without a paragraph around it."""
        rendered = self.blocks(text)
        single = rendered.startswith("<p>") and rendered.count("<p>") == 1 and rendered.endswith("</p>\n")
        return rendered[3:-5] if single else Markup.escape(text)

    def _render_blocks(self, text: str) -> Markup:
        if _PLAIN.fullmatch(text) and not _NOT_PLAIN.search(text):
            parts = _CODE_SPAN.split(text)
            inline = "".join(self._code(part) if i % 2 else self._text(part) for i, part in enumerate(parts))
            return Markup(self._templates.paragraph(Markup(inline)) + "\n")
        return self._parse_and_render(text)

    def _parse_and_render(self, text: str) -> Markup:
        return Markup(self.render(markup.parse(text), markup.parser().options, {}))

    def _code(self, code: str) -> str:
        return str(self._templates.code(code, self._op_urls.get(code)))

    def _text(self, text: str) -> str:
        escaped = html.escape(text, quote=False)
        if "://" not in text:
            return escaped
        return _URL.sub(lambda url: str(self._templates.link(Markup(url[0]), Markup(url[0]))), escaped)

    def text(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return (
            html.escape(tokens[idx].content, quote=False)
            if env.get("link")
            else self._text(tokens[idx].content)
        )

    def code_inline(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        content = tokens[idx].content
        return str(self._templates.code(content, None)) if env.get("link") else self._code(content)

    def link_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        env["link"] = tokens[idx].nesting == 1
        return self.renderToken(tokens, idx, options, env)

    link_close = link_open

    def heading_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        tokens[idx].tag = "h3"
        return self.renderToken(tokens, idx, options, env)

    heading_close = heading_open

    def image(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return str(self._templates.link(tokens[idx].attrs["src"], tokens[idx].content or "Figure"))

    def fence(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        language, code = tokens[idx].info.strip(), tokens[idx].content.rstrip("\n")
        if language in ("python", "py", "pycon") or code.startswith(">>>"):
            return str(self._templates.code_block(highlight.python(code)))
        if not re.fullmatch(r"[\w+-]*", language):  # The author began the code on the fence's line.
            code = f"{language}\n{code}"
        return str(self._templates.code_block(code))

    code_block = fence

    def math(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return _mathml(tokens[idx].content, tokens[idx].info) or self._code(tokens[idx].markup)


@lru_cache(maxsize=1024)
def _mathml(tex: str, display: str) -> str | None:
    from latex2mathml.converter import convert_to_element

    if re.search(r"\\(def|(re)?newcommand|newenvironment|DeclareMathOperator)", tex):
        return None  # Macros can expand without end.
    try:
        root = convert_to_element(tex, display=display)
    except Exception:  # The converter has no common base class for its errors.
        return None
    for element in root.iter():
        element.attrib = {name: value for name, value in element.items() if name in _MATH_ATTRIBUTES}
        element.text = html.unescape(element.text or "")
    root.set("aria-label", tex)
    return ElementTree.tostring(root, encoding="unicode", short_empty_elements=False)
