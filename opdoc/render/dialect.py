"""What TensorFlow's prose holds besides Markdown, for the site and the terminal alike."""

import re

_FIGURE = re.compile(
    r"""(?:<div\b[^<>]*>\s*)?<img\b[^<>]*?\bsrc=["'](https?://[^"'<>\s()]+)["'][^<>]*>(?:\s*</div>)?"""
)
_COMPATIBILITY = re.compile(r"@compatibility\((\w+)\)\s*")
_BROKEN_LINK = re.compile(r"\][ \n]{1,9}\((?=https?://)")
_LINK_TO_NOWHERE = re.compile(r"\[([^\[\]]+)\]\((?:\.\./)+[^()\s]+\)")


def simplified(text: str, figure: str) -> str:
    """`figure` replaces an image, whose address is its first group."""
    text = _COMPATIBILITY.sub(r"\n**Compatibility with \1:** ", _FIGURE.sub(figure, text))
    text = _BROKEN_LINK.sub("](", text)
    if "<div" not in text:
        text = re.sub(r"(?m)^</div>$", "", text)
    return _LINK_TO_NOWHERE.sub(r"\1", text.replace("@end_compatibility", ""))
