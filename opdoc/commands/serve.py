"""`opdoc serve`."""

import contextlib
from pathlib import Path

import click

from opdoc.commands import options
from opdoc.render.escapes import printable


@click.command(epilog=options.examples("opdoc serve", "opdoc serve public --port 9000"))
@click.argument("folder", type=Path, default="site", metavar="[DIR]")
@click.option("-p", "--port", type=click.IntRange(0, 65535), help="Default: 8000, or any free port.")
def serve(folder: Path, port: int | None) -> None:
    """Show a built site on this machine's loopback address."""
    from opdoc.render.site.server import listen

    with listen(folder, port) as server, contextlib.suppress(KeyboardInterrupt):
        click.echo(printable(f"Serving {folder} at http://127.0.0.1:{server.server_port}/ (Ctrl-C stops)"))
        server.serve_forever()
