"""Running many examples on several workers."""

import itertools
import os
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from opdoc.example_model import Example
from opdoc.examples import cookbook
from opdoc.examples.bench import Bench
from opdoc.examples.plan import Plan, plan
from opdoc.examples.settings import Settings
from opdoc.examples.snippet import literal
from opdoc.examples.verify import Verifier
from opdoc.model import Op
from opdoc.progress import Progress
from opdoc.sources.live import Installation

_MAX_WORKERS = 4
_OPS_PER_WORKER = 200


def run(
    ops: Sequence[Op], installation: Installation, settings: Settings, progress: Progress
) -> dict[str, Example]:
    book = cookbook.load(settings.recipes)
    planned = [plan(op, settings.device, book) for op in ops]
    results = {item.op: item for item in planned if isinstance(item, Example)}
    plans = [item for item in planned if isinstance(item, Plan)]
    # At least two, since the replay must happen in another process.
    count = max(2, min(os.cpu_count() or 1, _MAX_WORKERS, len(plans) // _OPS_PER_WORKER))
    shares = [plans[at::count] for at in range(count)]
    done = itertools.count(1)

    def first_runs(verifier: Verifier, share: list[Plan]) -> None:
        if plans:
            verifier.bench.warm_up()
        for item in share:
            results[item.op.name] = verifier.first_run(item)
            progress.update("Running examples", next(done), 2 * len(plans))

    def replays(verifier: Verifier, share: list[Plan]) -> None:
        # In reverse, so that a snippet which depends on what ran before it prints something else.
        for item in reversed(share):
            if results[item.op.name].status == "verified":
                results[item.op.name] = verifier.replay(results[item.op.name])
            progress.update("Running examples", next(done), 2 * len(plans))

    with tempfile.TemporaryDirectory(prefix="opdoc-", ignore_cleanup_errors=True) as scratch:
        benches = [Bench(installation, settings.device, Path(scratch)) for _ in range(count)]
        verifiers = [Verifier(bench, settings.device, partial(_prelude, installation)) for bench in benches]
        try:
            progress.update("Starting TensorFlow")
            benches[0].require_device()
            _on_each(verifiers, first_runs, shares)
            _on_each(verifiers, replays, shares[1:] + shares[:1])
        finally:
            for bench in benches:
                bench.close()
    return results


def _on_each(
    verifiers: list[Verifier], work: Callable[[Verifier, list[Plan]], None], shares: list[list[Plan]]
) -> None:
    with ThreadPoolExecutor(len(verifiers)) as pool:
        try:
            list(pool.map(work, verifiers, shares))
        except BaseException:
            for verifier in verifiers:
                verifier.bench.stop()
            raise


def _prelude(installation: Installation, op: Op) -> str:
    """What makes a custom op's wrapper available to a snippet."""
    if not op.library:
        return ""
    module = op.python.wrapper.rpartition(".")[0] if op.python and op.python.wrapper else ""
    for path in installation.libraries:
        if Path(path).name.split(".")[0].lstrip("_") == op.library:
            return f"{module or 'library'} = tf.load_op_library({literal('./' + Path(path).name)})"
    imports = [f"import {name}" for name in installation.imports if name.split(".")[0] == op.library]
    package, _, name = module.rpartition(".")
    return "\n".join(imports + [f"from {package} import {name}"] * bool(package))
