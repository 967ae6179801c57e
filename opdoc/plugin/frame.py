"""The theme's frame around a page, rendered once and filled in for each of thousands of pages."""

import re
from datetime import UTC, datetime
from pathlib import Path

import jinja2
import mkdocs
from markupsafe import escape
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.nav import Navigation

from opdoc.render.site.site import Page

_SLOT = re.compile(r"OPDOC-SLOT-([a-z]+)-")


class Frame:
    def __init__(
        self, template: Path, env: jinja2.Environment, config: MkDocsConfig, nav: Navigation, **switches: bool
    ) -> None:
        slots = {
            name: f"OPDOC-SLOT-{name}-" for name in ("title", "description", "body", "root", "canonical")
        }
        html = env.from_string(template.read_text("utf-8")).render(
            # The variables that MkDocs documents for a theme's templates. As for 404.html, there is no page.
            config=config,
            nav=nav,
            base_url="OPDOC-SLOT-base-",
            mkdocs_version=mkdocs.__version__,
            build_date_utc=datetime.now(UTC),
            pages=[],
            page=None,
            slot=slots,
            **switches,
        )
        self._parts = _SLOT.split(re.sub(r"\n\s+", "\n", html) if switches["standalone"] else html)
        self._site_url = config.site_url or ""

    def around(self, page: Page, url: str, depth: int) -> str:
        """`url` is from the site's root, and `depth` the number of folders below the reference's root."""
        values = {
            "title": escape(page.title),
            "description": escape(page.description or page.title),
            "body": page.body,
            "root": "../" * depth,
            "base": "/".join([".."] * url.count("/")) or ".",
            "canonical": escape(self._site_url + url),
        }
        return "".join([values.get(part, part) if i % 2 else part for i, part in enumerate(self._parts)])
