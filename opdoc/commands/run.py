"""`opdoc run` and `opdoc examples`."""

import re
import sys
from pathlib import Path

import click

from opdoc import sources
from opdoc.commands import options
from opdoc.commands.options import Strings
from opdoc.devices import Device
from opdoc.errors import OpError
from opdoc.files import write_file
from opdoc.lookup import find_op
from opdoc.model import Op
from opdoc.render import console, wording


@click.command(
    epilog=options.examples(
        "opdoc run MatMul a='[[1,2],[3,4]]' b=@b.npy T=float32 transpose_a=true",
        "opdoc run AssignAdd ref='[1,2]' value='[10,20]'",
        "opdoc run While input='[1]' cond='lambda x: x < 100' body='lambda x: 3 * x'",
        "opdoc run Conv2D",
    )
)
@click.argument("name", metavar="OP", shell_complete=options.complete_op)
@click.argument("assignments", metavar="[NAME=VALUE]...", nargs=-1)
@options.source
@options.device
@click.option("--target", metavar="URL", help="Run on the TensorFlow server at grpc://host:port.")
@click.option(
    "--timeout", type=click.FloatRange(0, min_open=True), default=30, metavar="SECONDS", help="Default: 30."
)
@click.option("--memory-limit", type=click.IntRange(1), default=8192, metavar="MB", help="Default: 8192.")
@options.as_json
@options.recipes
@options.custom_ops
def run(
    name: str,
    assignments: Strings,
    source: str,
    device: str,
    target: str | None,
    timeout: float,
    memory_limit: int,
    as_json: bool,
    recipes: tuple[Path, ...],
    libraries: Strings,
    imports: Strings,
) -> None:
    """Run an op on your values, or on its example's.

    A VALUE is JSON, a Python literal, a bare word, or @FILE.npy.
    """
    from opdoc.render import terminal_run
    from opdoc.runtime import Session, literals

    wanted = Device.parse(device)
    with console.StderrProgress() as progress:
        loaded = sources.load(source, libraries, imports, progress)
        loaded.live()
        op = find_op(loaded.catalog, name)
        example = None
        if not assignments and not target:
            from opdoc.examples.runner import run_once
            from opdoc.examples.settings import Settings

            example = run_once(
                op, loaded.live(), Settings(wanted, recipes=recipes, seconds=timeout, megabytes=memory_limit)
            )
        if example:
            code, stdout, result = example
        else:
            arguments, code, stdout = literals.parse_arguments(op, assignments), "", ""
            with Session(
                source,
                device=device,
                target=target,
                timeout=timeout,
                memory_limit=memory_limit,
                libraries=libraries,
                imports=imports,
            ) as session:
                result = session.run(op.name, **arguments)
    if as_json:
        console.write_json(
            terminal_run.result_json(result) | ({"code": code, "stdout": stdout} if code else {})
        )
    elif code:
        console.write_text(f"{code}\n# Output, with {op.name} on {result.device}:\n{stdout.rstrip()}")
    else:
        terminal_run.print_result(result)


def _shard(ctx: click.Context, param: click.Parameter, text: str | None) -> slice:
    match = re.fullmatch(r"(\d{1,6})/(\d{1,6})", text or "1/1")
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise click.BadParameter("write it as I/N, with I from 1 to N.")
    return slice(int(match[1]) - 1, None, int(match[2]))


@click.command(
    epilog=options.examples(
        "opdoc examples Conv2D TopKV2",
        "opdoc examples --device gpu --shard 1/4 -o gpu-1.json",
        "opdoc examples --dtypes --xla -o measured.json && opdoc build --examples measured.json",
    )
)
@click.argument("names", metavar="[OP]...", nargs=-1, shell_complete=options.complete_op)
@options.source
@options.device
@click.option("--dtypes", is_flag=True, help="Run each example again for every dtype that has a kernel.")
@click.option("--xla", is_flag=True, help="Compare each example with its XLA-compiled result.")
@click.option("--shard", callback=_shard, metavar="I/N", help="Run only the Ith of N parts.")
@options.as_json
@click.option("-o", "--output", type=Path, metavar="FILE", help="Write the results for `build --examples`.")
@options.only_custom
@options.recipes
@options.custom_ops
def examples(
    names: Strings,
    source: str,
    device: str,
    dtypes: bool,
    xla: bool,
    shard: slice,
    as_json: bool,
    output: Path | None,
    only_custom: bool,
    recipes: tuple[Path, ...],
    libraries: Strings,
    imports: Strings,
) -> None:
    """Run and verify the examples of some ops, or of all."""
    from opdoc.examples import store
    from opdoc.examples.settings import Settings, examples_for
    from opdoc.render import terminal_run

    settings = Settings(Device.parse(device), dtypes, xla, recipes)
    with console.StderrProgress() as progress:
        loaded = sources.load(source, libraries, imports, progress)
        catalog = sources.custom_only(loaded.catalog) if only_custom else loaded.catalog
        chosen: dict[str, Op] = {op.name: op for op in (find_op(catalog, name) for name in names)}
        results = examples_for(list(chosen.values() or catalog.ops)[shard], loaded, settings, progress)
    as_json = as_json or str(output) == "-"
    if output and str(output) != "-":
        write_file(output, store.to_json(catalog.source, results))
    if as_json:
        console.write_bytes(store.to_json(catalog.source, results))
        progress.note(wording.tally(results))
    else:
        terminal_run.print_examples(results, catalog.source, whole=bool(names))
    if any(example.status == "failed" for example in results):
        sys.exit(OpError.exit_status)
