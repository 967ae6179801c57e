"""`opdoc build`."""

import time
from pathlib import Path

import click

from opdoc.base.files import MEGABYTE
from opdoc.commands import options
from opdoc.commands.options import Strings
from opdoc.render.terminal import console
from opdoc.render.wording import ops as wording
from opdoc.render.wording.phrases import count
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
@click.option(
    "--examples",
    "example_files",
    type=Path,
    multiple=True,
    metavar="FILE",
    help="Merge in results of `opdoc examples`.",
)
@options.results
@options.style
@click.option("--title", help="The site's title.")
@click.option(
    "--site-url", metavar="URL", help="Where the site is published, for canonical links and a sitemap."
)
@click.option(
    "--templates", type=Path, metavar="DIR", help="A folder whose files override opdoc's templates."
)
@options.only_custom
@options.recipes
@options.custom_ops
def build(
    source: str,
    folder: Path,
    no_examples: bool,
    example_files: tuple[Path, ...],
    result_files: tuple[Path, ...],
    style: Style,
    title: str | None,
    site_url: str | None,
    templates: Path | None,
    only_custom: bool,
    recipes: tuple[Path, ...],
    libraries: Strings,
    imports: Strings,
) -> None:
    """Build the reference site and its JSON indexes."""
    from opdoc.plugin.gather import Request, gather
    from opdoc.plugin.standalone import build_site
    from opdoc.render.site import output

    start = time.monotonic()
    output.check(folder)
    with console.StderrProgress() as progress:
        request = Request(
            source,
            libraries,
            imports,
            only_custom,
            not no_examples,
            example_files,
            recipes,
            style,
            templates,
            result_files,
        )
        subject = gather(request, progress)
        size = build_site(subject, folder, title, site_url, progress)
    catalog, best = subject.catalog, [results[0] for results in subject.examples.values()]
    examples = f"; examples: {wording.tally(best)}" if best else ""
    console.write_text(
        f"Built {count(len(catalog.ops), 'op page')} for {catalog.source.name}{examples} "
        f"({size / MEGABYTE:.0f} MB, {time.monotonic() - start:.0f} s): {folder / 'index.html'}"
    )
