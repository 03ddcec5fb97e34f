"""A trained model's two files, in a folder or zipped into one bundle. Neither is a pickle."""

import json
import zlib
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile

from modeling.errors import InputError

FORMAT_VERSION = 1
HEADER, WEIGHTS = "model.json", "model.safetensors"
MAX_UNPACKED_BYTES = 4 * 2**30


class NoModelError(InputError):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path.name} is damaged, or is not a DSRE model: {cause}.")


def write_bundle(folder: Path, file: BinaryIO) -> None:
    """Uncompressed, since weights hardly shrink."""
    with ZipFile(file, "w", strict_timestamps=False) as bundle:
        for name in HEADER, WEIGHTS:
            bundle.write(folder / name, name)


def read_model(path: Path) -> tuple[dict[str, Any], bytes]:
    """The header and the weights, from a bundle or a folder."""
    try:
        header, weights = (_read(path, name) for name in (HEADER, WEIGHTS))
    except OSError as error:
        raise InputError(f"Cannot read {error.filename or path}: {error.strerror}.") from error
    except (BadZipFile, EOFError, RuntimeError, ValueError, zlib.error) as error:
        raise NoModelError(path, f"it cannot be unzipped ({error})") from error
    try:
        fields: dict[str, Any] = json.loads(header)
        if fields["format_version"] > FORMAT_VERSION:
            raise InputError(f"{path.name} was saved by a newer DSRE. Upgrade to open it.")
    except (KeyError, RecursionError, TypeError, ValueError) as error:
        raise NoModelError(path, f"{HEADER} is not JSON with a format version") from error
    return fields, weights


def _read(path: Path, name: str) -> bytes:
    if path.is_dir():
        return (path / name).read_bytes()
    with ZipFile(path) as bundle:
        if name not in bundle.namelist():
            raise NoModelError(path, f"it has no {name}")
        if (size := bundle.getinfo(name).file_size) > MAX_UNPACKED_BYTES:
            raise NoModelError(path, f"{name} unpacks to over {MAX_UNPACKED_BYTES:,} bytes")
        with bundle.open(name) as member:
            return member.read(size)  # Or all is inflated at once, whatever size it claims.
