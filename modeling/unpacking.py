"""The bytes of a user's file, unpacked if it is compressed, and within limits."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from io import BufferedReader, RawIOBase
from itertools import accumulate
from pathlib import Path
from stat import S_ISREG
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from modeling.errors import InputError

MAX_BYTES = 8 * 10**9  # Packed or unpacked. The largest public word vectors take 6 GB.
MAX_RATIO = 500  # Text shrinks to about a fifth.
ZIP = b"PK\x03\x04"

_SMALL = 10 * 10**6  # Up to here, any ratio is harmless.
_STREAMS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_ARCHIVE = re.compile(b"|".join([*_STREAMS, ZIP, rb".{257}ustar[\0 ]"]), re.DOTALL)
_HIDDEN = re.compile(r"(^|/)(\.|__MACOSX/)|/$")
_DAMAGED = (BadZipFile, EOFError, lzma.LZMAError, zlib.error)

_on_share: ContextVar[Callable[[float], None]] = ContextVar("on_share", default=lambda share: None)


@contextmanager
def open_unpacked(path: Path) -> Iterator[BufferedReader]:
    """What goes wrong while the block reads becomes an InputError too."""
    try:
        status = path.stat()
        if not S_ISREG(status.st_mode):
            # Readers look at the first lines and then start again, which a pipe cannot do.
            raise InputError(f"{path} is a folder or a pipe. Give a file.")
        if status.st_size > MAX_BYTES:
            raise InputError(f"{path.name} is larger than {MAX_BYTES // 10**9} GB.")
        with path.open("rb") as packed, _content(path, packed) as content:
            file: BufferedReader[Any] = BufferedReader(_Metered(path, packed, content))
            if _ARCHIVE.match(file.peek()):
                raise InputError(f"{path.name} holds an archive or a workbook. Unpack it first.")
            yield file
    except (OSError, *_DAMAGED) as error:
        if cause := getattr(error, "strerror", None):
            raise InputError(f"Cannot read {path}: {cause}.") from error
        raise InputError(f"{path.name} is damaged or cut short ({error}).") from error


def unpacks_beyond(path: Path, limit: int) -> bool:
    with open_unpacked(path) as file:
        sizes = accumulate(map(len, iter(partial(file.read, 2**20), b"")))
        return any(size > limit for size in sizes)


@contextmanager
def watching_reads(on_share: Callable[[float], None]) -> Iterator[None]:
    """Tells how far through its file any reading in the block is, at each hundredth."""
    token = _on_share.set(on_share)
    try:
        yield
    finally:
        _on_share.reset(token)


def _content(path: Path, packed: BufferedReader) -> Any:
    start = packed.peek()
    if start.startswith(ZIP):
        return _only_member(path, packed)
    unpack = next((each for mark, each in _STREAMS.items() if re.match(mark, start)), None)
    return unpack(packed) if unpack else packed


def _only_member(path: Path, packed: BufferedReader) -> IO[bytes]:
    try:
        archive = ZipFile(packed)
        names = [name for name in archive.namelist() if not _HIDDEN.search(name)]
        if len(names) == 1:
            return archive.open(names[0])
    except (RuntimeError, ValueError) as error:
        cause = "has a password, or is packed in a rare way. Unpack it first."
        raise InputError(f"{path.name} {cause}") from error
    listed = f" ({', '.join(names[:5])})" if names else ""
    raise InputError(f"{path.name} holds {len(names):,} files{listed}. Unpack it, and give one.")


class _Metered(RawIOBase):
    """Counts what is unpacked, since a compressed file's own word for its size may be false."""

    def __init__(self, path: Path, packed: BufferedReader, content: Any) -> None:
        self._path, self._packed, self._content = path, packed, content
        self._size = max(path.stat().st_size, 1)
        self._unpacked = self._percent = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self._content.readinto(buffer)
        self._unpacked += count
        position = self._packed.tell()
        if self._unpacked > min(MAX_BYTES, max(_SMALL, MAX_RATIO * position)):
            limit = f"{MAX_BYTES // 10**9} GB, or {MAX_RATIO} times its size"
            raise InputError(f"{self._path.name} would unpack to more than {limit}.")
        if (percent := 100 * position // self._size) > self._percent:
            self._percent = percent
            _on_share.get()(percent / 100)
        return count
