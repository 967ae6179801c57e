"""File names for things whose names come from a catalog, and so can be anything."""

import hashlib
import re
from collections.abc import Iterable

_UNSAFE = re.compile(r"[^A-Za-z0-9_]")
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")
_MAX_LENGTH = 120


def file_names(names: Iterable[str], taken: Iterable[str] = (), *, dots: bool = False) -> dict[str, str]:
    """A safe stem for each name, distinct also where the file system ignores case."""
    used = set(taken)
    stems = {}
    for name in sorted(set(names)):
        stem = ".".join(_UNSAFE.sub("-", part) for part in (name.split(".") if dots else [name]))[
            :_MAX_LENGTH
        ].strip("-")
        if stem != name or not stem or stem.lower() in used or _WINDOWS_DEVICES.fullmatch(stem.lower()):
            stem = f"{stem}-{hashlib.sha256(name.encode()).hexdigest()[:8]}".lstrip("-")
        used.add(stem.lower())
        stems[name] = stem
    return stems


def haddock_anchor(name: str) -> str:
    """`v:abs-39-` for `abs'`."""
    return "v:" + _UNSAFE.sub(lambda match: f"-{ord(match[0])}-", name)
