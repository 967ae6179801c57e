"""Reading users' files however they were saved, and writing files whole or not at all."""

import codecs
import os
import re
import stat
from pathlib import Path

from opdoc.base.errors import OpdocError

MEGABYTE = 1 << 20
MAX_CATALOG_BYTES = 256 * MEGABYTE

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_BINARY = re.compile(r"[\x00-\x07\x0e-\x19\x1c-\x1f]")
_SNIFF = 4096
_TITLE_LINES = 5


def read_file(path: Path, limit: int, *, may_be_empty: bool = False) -> bytes:
    """The content of a file or pipe that is neither empty nor over `limit` bytes."""
    too_large = OpdocError(f"{path} is larger than the limit of {limit // MEGABYTE:,} MB.")
    try:
        with path.open("rb") as file:
            status = os.fstat(file.fileno())
            if status.st_size > limit:
                raise too_large
            data = file.read() if stat.S_ISREG(status.st_mode) else file.read(limit + 1)
    except FileNotFoundError:
        raise OpdocError(f"{path} does not exist.") from None
    except OSError as error:
        raise OpdocError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > limit:
        raise too_large
    if not (data or may_be_empty):
        raise OpdocError(f"{path} is empty.")
    return data


def decode_text(data: bytes) -> str | None:
    """The text with Unix line ends, or `None` if the data is binary."""
    head = data[:_SNIFF]
    return None if _BINARY.search(head.decode(_encoding(head), "ignore")) else decode_log(data)


def decode_log(data: bytes) -> str:
    """The text with Unix line ends, whatever stray bytes it holds."""
    encoding = _encoding(data[:_SNIFF])
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode("cp1252" if encoding == "utf-8" else encoding, "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a")


def _encoding(head: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    for offset, encoding in ((1, "utf-16-le"), (0, "utf-16-be")):
        if head[offset::2].count(0) > 0.45 * len(head) and 0 not in head[1 - offset :: 2]:
            return encoding
    return "utf-8"


def skip_title(text: str, first_line: str) -> str:
    """Blank a title above the line that matches `first_line`, so that line numbers hold."""
    lines = text.split("\n", _TITLE_LINES)
    for number, line in enumerate(lines[:_TITLE_LINES]):
        if re.match(first_line, line.lstrip()):
            return "\n" * number + "\n".join(lines[number:])
        if re.search(r"[{}\[\]=]", line):
            break
    return text


def write_file(path: Path, data: bytes) -> None:
    """Replace a file in one step, so that a failure leaves the old content."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # A pipe or device cannot be replaced.
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".opdoc-{os.urandom(6).hex()}.partial")
        try:
            partial.write_bytes(data)
            if target.exists():
                partial.chmod(stat.S_IMODE(target.stat().st_mode))
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise OpdocError(f"Cannot write {path}: {error.strerror}.") from None
