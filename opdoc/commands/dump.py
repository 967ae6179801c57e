"""`opdoc dump`."""

import gzip
from pathlib import Path
from typing import TYPE_CHECKING

import click

from opdoc import sources
from opdoc.base.errors import OpdocError
from opdoc.base.files import write_file
from opdoc.commands import options
from opdoc.commands.options import Strings
from opdoc.render.terminal import console

if TYPE_CHECKING:
    from opdoc.catalog.formats import Format


@click.command(
    epilog=options.examples(
        "opdoc dump -o catalog.json", "opdoc dump 2.15 --format pbtxt", "opdoc dump .venv -o ops.pb"
    )
)
@click.argument("source", default="installed")
@click.option(
    "--format",
    type=click.Choice(["json", "pb", "pbtxt"]),
    help="Default: by the file's ending, or else json.",
)
@click.option("-o", "--output", type=Path, metavar="FILE", help="Default: standard output.")
@options.custom_ops
def dump(
    source: str, format: "Format | None", output: Path | None, libraries: Strings, imports: Strings
) -> None:
    """Write the catalog as JSON, or the definitions as an OpList."""
    from opdoc.catalog import formats, protos

    by_ending: dict[str, Format] = {".pb": "pb", ".binpb": "pb"}
    by_ending |= {ending: "pbtxt" for ending in protos.TEXT_ENDINGS if ending != ".txt"}
    name = output.name.lower() if output else ""
    format = format or by_ending.get(Path(name.removesuffix(".gz")).suffix, "json")
    if format == "pb" and not output and console.is_terminal():
        raise OpdocError("A binary OpList would garble the terminal. Give a file with -o.")
    with console.StderrProgress() as progress:
        catalog = sources.load(source, libraries, imports, progress).catalog
    data = formats.encode(catalog, format)
    if output and str(output) != "-":
        write_file(output, gzip.compress(data, mtime=0) if name.endswith(".gz") else data)
    else:
        console.write_bytes(data)
