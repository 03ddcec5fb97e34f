"""Stored files, in folders whose keys are `KIND/ID`, on a disk or mount or in a bucket.

A folder is filled, then published, and only then does a row point at it. After that only a job's
own scratch folder changes, so a host's copy of any other is never out of date.
"""

import logging
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from filelock import FileLock

from modeling.experiments import bucket
from modeling.experiments.database import OUTAGES

type Upload = UploadedFile[bytes]

KEY = re.compile(r"[a-z]+/[0-9a-f]{32}")  # The storage may hold other things too.
_LONGEST_FILE_NAME = 60  # File systems allow 255 bytes, and a character may take four.

logger = logging.getLogger(__name__)


def local_path(key: str) -> Path:
    """From a bucket, the whole folder that holds the key is fetched first."""
    folder = _folder_of(key)
    if bucket.in_use() and not _here(folder).exists():
        _fetch(folder)
    return _here(key)


def new_key(kind: str) -> str:
    return f"{kind}/{uuid4().hex}"


@contextmanager
def new_folder(kind: str) -> Iterator[str]:
    """The key of an empty folder, which is removed again if the block fails."""
    key = new_key(kind)
    _here(key).mkdir(parents=True)
    try:
        yield key
    except OUTAGES:
        raise  # A commit whose answer was lost may have stored a row that points here.
    except BaseException:
        discard(key)
        raise


def publish(key: str) -> None:
    """Makes a file or folder outlast a power cut, and lets other hosts read it."""
    root, top = _here(""), _here(key)
    for path in top, *top.rglob("*"):
        if not bucket.in_use():
            _sync(path)
        elif path.is_file():
            bucket.upload(path, path.relative_to(root).as_posix())
    _sync(top.parent)


def is_stored(folder: str) -> bool:
    """In the storage itself, whatever copy this host has."""
    return bool(bucket.listing(folder)) if bucket.in_use() else _here(folder).is_dir()


def forget_copy(folder: str) -> None:
    """For a scratch folder, which another host may have changed since this one fetched it."""
    if folder and bucket.in_use():
        shutil.rmtree(_here(folder), ignore_errors=True)


def discard(folder: str) -> None:
    """What cannot be removed now is left for a clean-up."""
    if not folder:
        return
    shutil.rmtree(_here(folder), ignore_errors=True)
    try:
        for key in bucket.listing(folder) if bucket.in_use() else ():
            bucket.delete(key)
    except OSError as error:
        logger.warning("Could not remove %s: %s", folder, error.strerror)


def stored_folders() -> dict[str, datetime]:
    """Every folder's key and last change, with this host's copies of a bucket's."""
    root = _here("")
    changed = bucket.listing("") if bucket.in_use() else {}
    for path in root.glob("*/*/**"):
        try:
            moment = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        except FileNotFoundError:  # Its job has just ended.
            continue
        changed.setdefault(path.relative_to(root).as_posix(), moment)
    by_age = sorted(changed, key=changed.__getitem__)
    newest = {_folder_of(key): changed[key] for key in by_age}
    return {folder: moment for folder, moment in newest.items() if KEY.fullmatch(folder)}


def save_upload(folder: str, upload: Upload) -> str:
    """Keeps the file's name, so that messages about it can use the name its owner knows."""
    name = (upload.name or "upload")[-_LONGEST_FILE_NAME:]
    return default_storage.save(f"{folder}/{name}", upload)


@contextmanager
def briefly_stored(upload: Upload) -> Iterator[Path]:
    """The upload as a file under its own name, which messages about it use."""
    with new_folder("uploads") as folder:
        yield local_path(save_upload(folder, upload))
    discard(folder)


def _here(key: str) -> Path:
    return Path(default_storage.path(key))


def _folder_of(key: str) -> str:
    return "/".join(key.split("/")[:2])


def _fetch(folder: str) -> None:
    """A copy appears whole or not at all, and one process fetches for all that wait."""
    target = _here(folder)
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(_here("fetching.lock")):
        if target.exists() or not (keys := bucket.listing(folder)):
            return
        with TemporaryDirectory(dir=target.parent) as scratch:
            copy = Path(scratch) / "copy"
            for key in keys:
                bucket.download(key, copy / Path(key).relative_to(folder))
            copy.rename(target)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
