"""`opdoc build`: a site that holds the reference alone."""

import io
import json
import logging
import os
import tempfile
from pathlib import Path

from opdoc.base.errors import OpdocError
from opdoc.base.progress import SILENT, Progress
from opdoc.render.site import output
from opdoc.render.site.site import Subject


def build_site(
    subject: Subject,
    folder: Path,
    title: str | None = None,
    url: str | None = None,
    progress: Progress = SILENT,
) -> int:
    """Replace the site in `folder`, and return its size in bytes."""
    os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")
    from mkdocs.commands.build import build
    from mkdocs.config import load_config

    from opdoc.plugin.hooks import OpdocPlugin

    if url and not url.startswith(("http://", "https://")):
        raise OpdocError(f"The site's URL must begin with http:// or https://, which {url} does not.")
    logging.getLogger("mkdocs").setLevel(logging.ERROR)
    with output.replacing(folder, progress) as staging, tempfile.TemporaryDirectory() as no_docs:
        config = load_config(
            io.StringIO(json.dumps(_settings(url))),
            site_name=title or f"{subject.catalog.source.name} ops",
            docs_dir=no_docs,
            site_dir=str(staging.absolute()),
        )
        config.theme.static_templates.discard("404.html")  # Its links work at one URL prefix only.
        if not url:
            config.theme.static_templates.discard("sitemap.xml")
        plugin = OpdocPlugin(subject, progress)
        plugin.load_config({"path": ""})
        config.plugins["opdoc"] = plugin
        build(config)
        return sum(
            os.path.getsize(os.path.join(at, name)) for at, _, names in os.walk(staging) for name in names
        )


def _settings(url: str | None) -> dict[str, object]:
    def palette(preference: str, scheme: str, icon: str, other: str) -> dict[str, object]:
        toggle = {"icon": f"material/{icon}", "name": f"Switch to {other} mode"}
        return {
            "media": f"(prefers-color-scheme: {preference})",
            "scheme": scheme,
            "primary": "custom",
            "toggle": toggle,
        }

    palettes = [
        palette("light", "default", "brightness-2", "dark"),
        palette("dark", "slate", "brightness-5", "light"),
    ]
    return {
        "site_url": url,
        "use_directory_urls": False,
        "plugins": [],
        "theme": {"name": "material", "font": False, "palette": palettes, "features": ["content.code.copy"]},
    }
