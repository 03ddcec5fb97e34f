"""Stored files. Rows hold storage keys, and point at a folder only once it is complete."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile

type Upload = UploadedFile[bytes]

_LONGEST_FILE_NAME = 60  # File systems allow 255 bytes, and a character may take four.


def local_path(key: str) -> Path:
    return Path(default_storage.path(key))


@contextmanager
def new_folder(kind: str) -> Iterator[str]:
    """The key of an empty folder, which is removed again if the block fails."""
    key = f"{kind}/{uuid4().hex}"
    local_path(key).mkdir(parents=True)
    try:
        yield key
    except BaseException:
        discard(key)
        raise


def save_upload(folder: str, upload: Upload) -> str:
    """Keeps the file's name, so that messages about it can use the name its owner knows."""
    name = (upload.name or "upload")[-_LONGEST_FILE_NAME:]
    return default_storage.save(f"{folder}/{name}", upload)


def discard(key: str) -> None:
    if key:
        shutil.rmtree(local_path(key), ignore_errors=True)


@contextmanager
def briefly_stored(upload: Upload) -> Iterator[Path]:
    """The upload as a file under its own name, which messages about it use."""
    with new_folder("uploads") as folder:
        yield local_path(save_upload(folder, upload))
    discard(folder)
