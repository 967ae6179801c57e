"""Timing a command in a process of its own."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

# The process's own peak, without its workers', which `getrusage` cannot tell apart.
_RUN_MODULE = """
import atexit, os, runpy, sys
def report():
    with open("/proc/self/status") as status, open(os.environ["PEAK_FILE"], "w") as file:
        file.write(next(line.split()[1] for line in status if line.startswith("VmHWM")))
atexit.register(report)
sys.argv = sys.argv[1:]
runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def run(scratch: Path, module: str, *args: object, repeat: int = 1) -> Cost:
    """The medians of `python -m module args`. Its CPU time includes that of its workers."""
    costs = []
    environment = {**os.environ, "PEAK_FILE": str(scratch / "peak"), "NO_MKDOCS_2_WARNING": "1"}
    for _ in range(repeat):
        before, start = os.times(), time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-c", _RUN_MODULE, module, *map(str, args)], env=environment, capture_output=True
        )
        seconds, after = time.perf_counter() - start, os.times()
        if done.returncode > 1 or b"Traceback" in done.stderr:
            raise RuntimeError(done.stderr.decode())
        cpu = after.children_user + after.children_system - before.children_user - before.children_system
        costs.append((seconds, cpu, int((scratch / "peak").read_text()) / 1024))
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def report(what: str, figure: str, ratio: str = "") -> None:
    print(f"| {what} | {figure} | {ratio} |", flush=True)
