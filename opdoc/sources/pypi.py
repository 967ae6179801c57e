"""A TensorFlow from PyPI, installed into an environment of its own."""

import re
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from opdoc.base.errors import OpdocError
from opdoc.base.progress import Progress
from opdoc.catalog import releases
from opdoc.sources import environments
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

    def make(folder: Path) -> None:
        progress.note(f"Installing {requirement} into the cache.")
        progress.update(f"Installing {requirement}")
        install(requirement, folder)

    max_age = None if _pinned(requirement) else _UNPINNED_SECONDS
    python = interpreter_in(environments.cached(f"pypi:{requirement}", str(requirement), make, max_age))
    assert python
    return python


def parse(text: str) -> Requirement:
    try:
        return Requirement(text)
    except InvalidRequirement:
        raise OpdocError(f"{text!r} is not a requirement. Write it as in pypi:tensorflow==2.15.1.") from None


def install(requirement: Requirement, folder: Path) -> Path:
    version, extras = _needs(requirement)
    return environments.create(str(requirement), folder, [str(requirement), *extras], version)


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
