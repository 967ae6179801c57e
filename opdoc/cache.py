"""A cache on disk that may be missing, damaged or read-only without harm."""

import contextlib
import hashlib
import os
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import msgspec

from opdoc.errors import OpdocError
from opdoc.files import write_file
from opdoc.version import __version__

T = TypeVar("T")
_PACKAGE = Path(__file__).parent


def cache_dir() -> Path:
    if chosen := os.environ.get("OPDOC_CACHE_DIR"):
        return Path(chosen).absolute()
    import platformdirs

    return platformdirs.user_cache_path("opdoc", appauthor=False)


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def code_digest(*patterns: str) -> str:
    """Changes with opdoc's own code, since two checkouts can share a version number."""
    files = sorted(
        file for pattern in ("*model.py", "dtypes.py", *patterns) for file in _PACKAGE.glob(pattern)
    )
    return digest(__version__, [zlib.crc32(file.read_bytes()) for file in files])


def read(kind: str, key: str, shape: type[T]) -> T | None:
    with contextlib.suppress(OSError, msgspec.DecodeError):
        data = (cache_dir() / kind / key).read_bytes()
        if data[:4] == _checksum(data[4:]):
            return msgspec.msgpack.decode(data[4:], type=shape)
    return None


def write(kind: str, key: str, value: object) -> None:
    data = msgspec.msgpack.encode(value)
    with contextlib.suppress(OpdocError):
        write_file(cache_dir() / kind / key, _checksum(data) + data)


def cached(kind: str, key: str, shape: type[T], make: Callable[[], T]) -> T:
    value = read(kind, key, shape)
    if value is None:
        value = make()
        write(kind, key, value)
    return value


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)
