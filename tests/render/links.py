import html
import posixpath
import re
from urllib.parse import unquote

_ATTRIBUTE = re.compile(r"""\s(href|src|id)=(?:"([^"]*)"|([^\s>"]+))""")


def broken_links(site):
    """Every link that leads to no file or anchor, and everything that is loaded from another host."""
    files = {path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file()}
    ids, links = {}, set()
    for name in (name for name in files if name.endswith(".html")):
        found = [
            (key, html.unescape(quoted or bare))
            for tag in re.findall(r"<\w+\s[^>]*>", (site / name).read_text("utf-8"))
            for key, quoted, bare in _ATTRIBUTE.findall(tag)
        ]
        ids[name] = {value for key, value in found if key == "id"}
        for key, value in found:
            if key == "src" or (key == "href" and not value.startswith("http")):
                path, _, anchor = re.sub(r"\?[^#]*", "", value).partition("#")
                target = (
                    posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(path)))
                    if path
                    else name
                )
                links.add((target, anchor))
    return sorted(link for link in links if link[0] not in files or (link[1] and link[1] not in ids[link[0]]))
