"""`opdoc build` and `opdoc serve`."""

import contextlib
import time
from pathlib import Path

import click

from opdoc import sources
from opdoc.commands import options
from opdoc.commands.options import Strings
from opdoc.files import MEGABYTE
from opdoc.render import console, wording
from opdoc.signature import Style


@click.command(
    epilog=options.examples(
        "opdoc build",
        "opdoc build --no-examples -o public",
        "opdoc build ops.pbtxt --style haskell",
    )
)
@click.argument("source", default="installed")
@click.option("-o", "--output", "folder", type=Path, default="site", metavar="DIR", help="Default: site.")
@click.option("--no-examples", is_flag=True, help="Run no op.")
@options.style
@click.option("--title", help="The site's title.")
@click.option(
    "--site-url", metavar="URL", help="Where the site is published, for canonical links and a sitemap."
)
@options.custom_ops
def build(
    source: str,
    folder: Path,
    no_examples: bool,
    style: Style,
    title: str | None,
    site_url: str | None,
    libraries: Strings,
    imports: Strings,
) -> None:
    """Build the reference site and its JSON indexes."""
    from opdoc.render.site import output
    from opdoc.render.site.build import build_site
    from opdoc.render.site.pages import Reference

    start = time.monotonic()
    output.check(folder)
    with console.StderrProgress() as progress:
        catalog = sources.load(source, libraries, imports, progress).catalog
        size = build_site(Reference(catalog, style), folder, title, site_url, progress)
    console.write_text(
        f"Built {wording.count(len(catalog.ops), 'op page')} for {catalog.source.name} "
        f"({size / MEGABYTE:.0f} MB, {time.monotonic() - start:.0f} s): {folder / 'index.html'}"
    )


@click.command(epilog=options.examples("opdoc serve", "opdoc serve public --port 9000"))
@click.argument("folder", type=Path, default="site", metavar="[DIR]")
@click.option("-p", "--port", type=click.IntRange(0, 65535), help="Default: 8000, or any free port.")
def serve(folder: Path, port: int | None) -> None:
    """Show a built site on this machine's loopback address."""
    from opdoc.render.site.server import listen

    with listen(folder, port) as server, contextlib.suppress(KeyboardInterrupt):
        click.echo(
            console.printable(f"Serving {folder} at http://127.0.0.1:{server.server_port}/ (Ctrl-C stops)")
        )
        server.serve_forever()
