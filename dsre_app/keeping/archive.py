"""A backup's file: a zip of `backup.json`, a JSON line for each row, and the stored files."""

import json
import shutil
import zlib
from collections.abc import Iterable, Iterator
from compression.zstd import ZstdError
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import ZIP_ZSTANDARD, BadZipFile, ZipFile

from dsre_app.keeping.tables import Rows
from modeling.atomic import replacing
from modeling.errors import InputError
from modeling.experiments.files import KEY

FORMAT_VERSION = 1
_MANIFEST = "backup.json"
_LEVEL = 1  # Higher levels take twice the time, for a file that is hardly smaller.
_CHUNK_BYTES = 2**20
_MOST_BYTES_AT_ONCE = 2**27  # Of the manifest, or of one row.
_UNREADABLE = (BadZipFile, EOFError, RuntimeError, ValueError, ZstdError, zlib.error)


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: int
    last_id: int  # The highest ever given out, which a deleted row may have had.


@dataclass(frozen=True)
class Manifest:
    made_at: str
    migrations: dict[str, str]  # The latest of each app.
    tables: dict[str, Table]  # By the model's label.
    folders: dict[str, list[str]]  # The files of each.
    missing: list[str]  # Folders that rows point at, which the storage had lost.


class DamagedError(InputError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(f"{path.name} is damaged, or is not a DSRE backup: {cause}.")


class Writer:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive

    def add_file(self, folder: str, name: str, source: BinaryIO) -> None:
        with self._archive.open(_file_member(folder, name), "w", force_zip64=True) as member:
            shutil.copyfileobj(source, member, _CHUNK_BYTES)

    def add_rows(self, label: str, batches: Iterable[Rows]) -> int:
        """Returns how many there were."""
        count, encode = 0, json.JSONEncoder(default=str, separators=(",", ":")).encode
        with self._archive.open(_table_member(label), "w", force_zip64=True) as member:
            for batch in batches:
                member.write("".join(f"{encode(row)}\n" for row in batch).encode())
                count += len(batch)
        return count

    def add_manifest(self, manifest: Manifest) -> None:
        fields = {"format_version": FORMAT_VERSION, **asdict(manifest)}
        self._archive.writestr(_MANIFEST, json.dumps(fields, indent=1))


class Reader:
    """Only what the manifest lists is ever unpacked."""

    def __init__(self, path: Path, archive: ZipFile) -> None:
        self.path, self._archive = path, archive
        self.manifest = self._read_manifest()

    def verify(self) -> None:
        """Reads the whole file against its checksums."""
        members = set(self._archive.namelist())
        listed = {_MANIFEST, *map(_table_member, self.manifest.tables)}
        for folder, names in self.manifest.folders.items():
            if not KEY.fullmatch(folder):
                raise DamagedError(self.path, f"{folder!r} is not a folder of the storage")
            listed.update(_file_member(folder, name) for name in names)
        for member in members | listed:
            if {"", ".", ".."} & set(member.split("/")):
                raise DamagedError(self.path, f"{member!r} would land outside its folder")
        if absent := listed - members:
            raise DamagedError(self.path, f"it lacks {min(absent)!r}")
        if broken := self._archive.testzip():
            raise DamagedError(self.path, f"{broken!r} does not match its checksum")

    def rows(self, label: str) -> Iterator[list[list[Any]]]:
        """In batches."""
        with self._archive.open(_table_member(label)) as member:
            while lines := member.read(_CHUNK_BYTES) + member.readline(_MOST_BYTES_AT_ONCE):
                yield json.loads(b"[%b]" % b",".join(lines.splitlines()))

    def unpack(self, folder: str, place: Path) -> None:
        """A file that is there and sound is left alone, since the site may be reading it."""
        place.mkdir(parents=True, exist_ok=True)
        for name in self.manifest.folders[folder]:
            member, path = self._archive.getinfo(_file_member(folder, name)), place / name
            if not path.exists() or _checksum(path) != member.CRC:
                path.parent.mkdir(parents=True, exist_ok=True)
                with self._archive.open(member) as source, replacing(path) as file:
                    shutil.copyfileobj(source, file, _CHUNK_BYTES)

    def _read_manifest(self) -> Manifest:
        if _MANIFEST not in self._archive.namelist():
            raise DamagedError(self.path, f"it has no {_MANIFEST}")
        with self._archive.open(_MANIFEST) as member:
            content = member.read(_MOST_BYTES_AT_ONCE)
        try:
            fields = json.loads(content)
            if fields["format_version"] > FORMAT_VERSION:
                raise InputError(f"{self.path.name} was saved by a newer DSRE. Upgrade to open it.")
            return Manifest(
                made_at=str(fields["made_at"]),
                migrations={app: str(name) for app, name in fields["migrations"].items()},
                tables={
                    label: Table(list(table["columns"]), int(table["rows"]), int(table["last_id"]))
                    for label, table in fields["tables"].items()
                },
                folders={key: list(map(str, names)) for key, names in fields["folders"].items()},
                missing=list(map(str, fields["missing"])),
            )
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
            raise DamagedError(self.path, f"its {_MANIFEST} does not describe one") from error


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """The file appears whole or not at all, and only its owner can read it."""
    if path.exists() and not _replaceable(path):
        raise InputError(f"{path} exists and is not a DSRE backup. Choose another name.")
    with (
        replacing(path.resolve(), 0o600) as file,
        ZipFile(file, "w", ZIP_ZSTANDARD, compresslevel=_LEVEL) as archive,
    ):
        yield Writer(archive)


@contextmanager
def reading(path: Path) -> Iterator[Reader]:
    with _refusing_damage(path):
        archive = ZipFile(path)
    with archive:
        with _refusing_damage(path):
            reader = Reader(path, archive)
            reader.verify()
        yield reader


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
    except _UNREADABLE as error:
        raise DamagedError(path, f"it cannot be unzipped ({error})") from error


def _replaceable(path: Path) -> bool:
    """So that a slip of the hand cannot put a backup in place of the database, or of a corpus."""
    if not path.is_file():
        return False
    try:
        with ZipFile(path) as archive:
            return _MANIFEST in archive.namelist()
    except _UNREADABLE:
        return not path.stat().st_size  # As `mktemp` leaves it.


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            checksum = zlib.crc32(chunk, checksum)
    return checksum


def _file_member(folder: str, name: str) -> str:
    return f"files/{folder}/{name}"


def _table_member(label: str) -> str:
    return f"tables/{label}.jsonl"
