"""Any SOURCE, turned into a catalog."""

import hashlib
import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar, cast

from opdoc.base import cache
from opdoc.base.errors import OpdocError
from opdoc.base.files import MAX_CATALOG_BYTES, STANDARD_INPUT, read_file
from opdoc.base.progress import SILENT, KeptNotes, Progress
from opdoc.catalog import releases
from opdoc.schema.ops import Catalog
from opdoc.sources.live import Installation, interpreter_at

T = TypeVar("T")
INSTALLED = "installed"
_LATEST = "latest"
_PLAIN_RELEASE = re.compile(r"v?\d{1,3}\.\d{1,3}(\.\d{1,3})?")
_RELEASE = re.compile(
    r"(?:(?:tf|tensorflow(?:[-_][cg]pu)?)(?:[-_ @]|==?)?)?[vr]?(?P<version>(?P<release>\d{1,3}\.\d{1,3})"
    r"(?:\.\d{1,3})?(?:[-.]?(?:a|b|rc|post|dev)\d{0,9}){0,3}(?:\+[\w.]+)?)(?:\.[x*])?",
    re.IGNORECASE,
)


class Loaded(NamedTuple):
    """A catalog and, if its source is live, the TensorFlow that can run its ops.

    `key` identifies the catalog, for caching what follows from it.
    """

    catalog: Catalog
    key: str
    installation: Installation | None

    def live(self) -> Installation:
        if self.installation is None:
            version = self.catalog.source.version
            other = f", or pypi:tensorflow=={version}" if version else ""
            raise OpdocError(
                f"This source only describes {self.catalog.source.name} and cannot run ops. "
                f"Use an environment that has it{other}."
            )
        return self.installation


def several(given: Sequence[T]) -> Sequence[T]:
    """One name or path, where a list of them is expected, is not a list of its letters."""
    return [cast(T, given)] if isinstance(given, str | os.PathLike) else given


def load(
    source: str | os.PathLike[str] = INSTALLED,
    libraries: Sequence[str | os.PathLike[str]] = (),
    imports: Sequence[str] = (),
    progress: Progress = SILENT,
) -> Loaded:
    source, libraries, imports = os.fspath(source), several(libraries), several(imports)
    if python := _interpreter(source, progress):
        for library in libraries:
            if not os.path.isfile(library):
                raise OpdocError(f"--load-library {library}: there is no such file.")
        if len({os.path.basename(library) for library in libraries}) < len(libraries):
            raise OpdocError("--load-library: two libraries have the same file name.")
        installation = Installation(python, tuple(map(os.path.abspath, libraries)), tuple(imports))
        return Loaded(installation.catalog(progress), installation.key, installation)
    if libraries or imports:
        raise OpdocError(f"Custom ops need a live TensorFlow to load them, which {source} is not.")
    if _is_release(source):
        release = _bundled_release(source, progress)
        key = cache.digest(release)
        return Loaded(cache.cached("catalogs", key, Catalog, lambda: releases.catalog(release)), key, None)
    if source != "-" and not os.path.lexists(source):
        raise OpdocError(
            f"{source or repr(source)} does not exist. A source is `installed`, a release such as 2.15, "
            "a catalog or OpList file, a Python interpreter or environment, or pypi:REQUIREMENT."
        )
    return _load_file(Path(source), progress)


def _load_file(path: Path, progress: Progress) -> Loaded:
    def read() -> tuple[Catalog, list[str]]:
        from opdoc.catalog import formats

        kept = KeptNotes()
        return formats.read_catalog(path, kept), kept.notes

    if path == STANDARD_INPUT or not path.is_file():  # A folder, or a pipe that can be read only once.
        catalog, notes = read()
        key = cache.digest(catalog)
    else:
        key = cache.digest(path.name, hashlib.sha256(read_file(path, MAX_CATALOG_BYTES)).hexdigest())
        catalog, notes = cache.cached("files", key, tuple[Catalog, list[str]], read)
    for note in notes:
        progress.note(note)
    return Loaded(catalog, key, None)


def custom_only(catalog: Catalog) -> Catalog:
    ops = tuple(op for op in catalog.ops if op.library)
    if not ops:
        raise OpdocError(
            f"{catalog.source.name} has no custom ops. Load some with --load-library or --import."
        )
    return Catalog(catalog.source, ops)


def is_keyword(source: str) -> bool:
    """Whether it means a source even where a path has that name."""
    return source in (INSTALLED, "-") or source.startswith("pypi:") or _is_release(source)


def is_live(source: str) -> bool:
    return source.startswith("pypi:") or _interpreter(source, SILENT) is not None


def _bundled_release(text: str, progress: Progress) -> str:
    match = _RELEASE.fullmatch(text)
    release, version = (match["release"], match["version"]) if match else (releases.newest(), text)
    known = releases.sources()
    if release not in known:
        raise OpdocError(
            f"TensorFlow {version} is not bundled; {releases.spans(known)} are. "
            f"For another, use pypi:tensorflow=={version}."
        )
    if version not in (release, known[release].version):
        progress.note(f"Using {known[release].version}, the bundled release of {release}, for {version}.")
    return release


def _is_release(source: str) -> bool:
    """A file or folder with a plain release's name is written `./2.15`. One such as `tf-2.15` wins."""
    if _PLAIN_RELEASE.fullmatch(source):
        return True
    return bool(source == _LATEST or _RELEASE.fullmatch(source)) and not os.path.lexists(source)


def _interpreter(source: str, progress: Progress) -> str | None:
    if source == INSTALLED:
        return sys.executable
    if source.startswith("pypi:"):
        from opdoc.sources import pypi

        return str(pypi.cached_environment(source.removeprefix("pypi:"), progress))
    if not source or _is_release(source):
        return None
    if not os.path.exists(source):
        return shutil.which(source) if re.fullmatch(r"python[\d.]*", source) else None
    # Not resolved: an environment's python is a link that leads out of it.
    python = interpreter_at(Path(source).absolute())
    return str(python) if python else None
