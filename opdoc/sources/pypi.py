"""A TensorFlow from PyPI, installed into an environment of its own."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import filelock
from packaging.requirements import InvalidRequirement, Requirement
from uv import find_uv_bin

from opdoc.base import cache
from opdoc.base.errors import OpdocError
from opdoc.base.progress import Progress
from opdoc.catalog import releases
from opdoc.sources.live import interpreter_in

# Up to which release each row applies, the Python that it has wheels for, and what its metadata omits.
_OLD_RELEASES = (
    ((2, 1), "3.7", ("protobuf<3.21",)),
    ((2, 7), "3.8", ("protobuf<3.21",)),
    ((2, 11), "3.10", ("numpy<2", "protobuf<3.20")),
    ((2, 19), "3.11", ("setuptools",)),
)
_UNPINNED_SECONDS = 24 * 3600


def cached_environment(text: str, progress: Progress) -> Path:
    """The interpreter of an environment with the requirement. One that is not pinned is renewed daily."""
    requirement = parse(text)
    folder = cache.cache_dir() / "environments" / cache.digest(str(requirement))
    marker = folder / "opdoc-complete"
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(f"{folder}.lock"):
            python = interpreter_in(folder) if marker.exists() else None
            if python and (_pinned(requirement) or time.time() - marker.stat().st_mtime < _UNPINNED_SECONDS):
                return python
            progress.note(f"Installing {requirement} into the cache.")
            progress.update(f"Installing {requirement}")
            previous = folder.with_suffix(".previous")
            shutil.rmtree(previous, ignore_errors=True)
            if python:
                folder.rename(previous)
            try:
                python = install(requirement, folder)
            except BaseException:
                if python:
                    previous.rename(folder)
                raise
            shutil.rmtree(previous, ignore_errors=True)
            marker.touch()
            return python
    except OSError as error:
        raise OpdocError(
            f"Cannot install into {folder.parent}: {error.strerror}. Set OPDOC_CACHE_DIR."
        ) from None


def parse(text: str) -> Requirement:
    try:
        return Requirement(text)
    except InvalidRequirement:
        raise OpdocError(f"{text!r} is not a requirement. Write it as in pypi:tensorflow==2.15.1.") from None


def install(requirement: Requirement, folder: Path, *, compile_bytecode: bool = True) -> Path:
    """Make an environment in `folder`, or leave nothing there."""
    version, extras = _needs(requirement)
    shutil.rmtree(folder, ignore_errors=True)
    try:
        base = _find_python(version)
        packages = [str(requirement), *extras]
        if version == "3.7":  # Too old for uv.
            _run(requirement, base if os.sep in base else "python3.7", "-m", "venv", folder)
            pip = (str(interpreter_in(folder)), "-m", "pip", "install", "--quiet")
            _run(requirement, *pip, "--upgrade", "pip")
            _run(requirement, *pip, *packages)
        else:
            _run(requirement, find_uv_bin(), "venv", "--quiet", "--no-project", "--python", base, folder)
            # Without bytecode, every import of TensorFlow takes four times as long.
            options = ["--compile-bytecode"] if compile_bytecode else []
            _run(
                requirement,
                find_uv_bin(),
                "pip",
                "install",
                "--quiet",
                "--python",
                folder,
                *options,
                *packages,
            )
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    python = interpreter_in(folder)
    assert python
    return python


def _pinned(requirement: Requirement) -> bool:
    return any(spec.operator in ("==", "===") and "*" not in spec.version for spec in requirement.specifier)


def _needs(requirement: Requirement) -> tuple[str | None, tuple[str, ...]]:
    """The Python version and further packages for the newest known release that the requirement admits."""
    if not re.search(r"(?i)tensorflow|^tf[-_]nightly", requirement.name):
        return None, ()
    versions = [source.version or "" for source in releases.sources().values()]
    named = [spec.version for spec in requirement.specifier if spec.operator in ("==", "===", "~=")]
    admitted = [version for version in versions if requirement.specifier.contains(version)] or named
    if admitted and (number := re.match(r"\d+\.\d+", admitted[-1])):
        for last, python, extras in _OLD_RELEASES:
            if releases.order(number[0]) <= last:
                return python, extras
    return None, ("setuptools",)


def _find_python(version: str | None) -> str:
    """An interpreter's path, or else the bare version, for uv to find or download."""
    if version in (None, f"{sys.version_info.major}.{sys.version_info.minor}"):
        return sys.executable
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    return str(next(pyenv.glob(f"versions/{version}.*/bin/python"), version))


def _run(requirement: Requirement, *command: str | Path) -> None:
    environment = {**os.environ, "NO_COLOR": "1"}
    if index := environment.get("PIP_INDEX_URL"):
        environment.setdefault("UV_DEFAULT_INDEX", index)
    try:
        done = subprocess.run(
            command, capture_output=True, stdin=subprocess.DEVNULL, env=environment, check=False
        )
    except OSError as error:
        raise OpdocError(f"Cannot install {requirement}: {command[0]}: {error.strerror}.") from None
    if done.returncode:
        cause = " ".join(re.sub("[×╰─▶├│]", "", done.stderr.decode("utf-8", "replace")).split())
        raise OpdocError(f"Cannot install {requirement}: {cause[-600:].removeprefix('error: ')}")
