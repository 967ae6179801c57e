"""The MkDocs plugin that adds the reference to a site."""

import posixpath
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jinja2
from mkdocs.config import base, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page as MkDocsPage

from opdoc.progress import SILENT, Progress
from opdoc.render.site import templating
from opdoc.render.site.frame import Frame
from opdoc.render.site.pages import CONTENTS, Maker, Reference, Site


class _MadeWhenWritten(File):
    """A static file whose content is never held in memory with all the others."""

    make: Callable[[], bytes]

    def copy_file(self, dirty: bool = False) -> None:
        path = Path(self.abs_dest_path)
        content = self.make()
        try:
            path.write_bytes(content)
        except FileNotFoundError:
            path.parent.mkdir(parents=True)
            path.write_bytes(content)


class Options(base.Config):  # type: ignore[no-untyped-call]
    path = config_options.Type(str, default="reference")


class OpdocPlugin(BasePlugin[Options]):  # type: ignore[no-untyped-call]
    """`opdoc build` hands it a reference. In a user's `mkdocs.yml`, it reads one by its options."""

    def __init__(self, reference: Reference | None = None, progress: Progress = SILENT) -> None:
        self._given = reference
        self._progress = progress

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        assert self._given
        self._site = Site(self._given, standalone=True)
        self._prefix = self.config.path.strip("/")
        self._makers = dict(self._site.files())
        self._written = 0
        if self._given:
            files = Files([file for file in files if _used_by_frame(file.src_uri)])
        # The contents are a page of MkDocs' own, so that they can stand in the navigation.
        self._contents = File.generated(config, self._uri("index.md"), content="# Op reference")
        files.append(self._contents)
        for path, maker in self._makers.items():
            if path != CONTENTS:
                files.append(self._file(path, maker, config))
        return files

    def _uri(self, path: str) -> str:
        return posixpath.join(self._prefix, path)

    def _file(self, path: str, maker: Maker, config: MkDocsConfig) -> File:
        uri = self._uri(path)
        file = _MadeWhenWritten(
            uri, None, config.site_dir, False, dest_uri=uri, inclusion=InclusionLevel.INCLUDED
        )
        file.make = lambda: self._content(path, maker)
        return file

    def _content(self, path: str, maker: Maker) -> bytes:
        self._written += 1
        self._progress.update("Writing the site", self._written, len(self._makers))
        made = maker()
        return (
            made
            if isinstance(made, bytes)
            else self._frame.around(made, self._uri(path), path.count("/")).encode()
        )

    def on_nav(self, nav: Navigation, /, **_: Any) -> None:
        self._nav = nav

    def on_env(self, env: jinja2.Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        folders = templating.folders(self._site.reference.templates)
        template = next(folder / "frame.html" for folder in folders if (folder / "frame.html").is_file())
        self._frame = Frame(template, env, config, self._nav, standalone=bool(self._given))

    def on_post_page(self, output: str, /, *, page: MkDocsPage, config: MkDocsConfig) -> str:
        return (
            self._content(CONTENTS, self._makers[CONTENTS]).decode()
            if page.file is self._contents
            else output
        )


def _used_by_frame(uri: str) -> bool:
    """Material's search, source maps and icon are dead weight in a site of opdoc's alone."""
    return not any(part in uri for part in ("/lunr/", "/workers/", ".map", "favicon.png", "sitemap.xml"))
