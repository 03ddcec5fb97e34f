"""An S3 bucket as the file storage. Arrays are memory-mapped, so each host works on copies."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import storages

ALIAS = "bucket"


def in_use() -> bool:
    return ALIAS in settings.STORAGES


def upload(path: Path, key: str) -> None:
    with _as_os_errors(), path.open("rb") as file:
        storages[ALIAS].save(key, File(file))


def download(key: str, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with _as_os_errors(), storages[ALIAS].open(key) as source, path.open("wb") as file:
        shutil.copyfileobj(source, file)


def delete(key: str) -> None:
    with _as_os_errors():
        storages[ALIAS].delete(key)


def listing(folder: str) -> dict[str, datetime]:
    """The key of each file below the folder, and when it was written. "" is the whole storage."""
    storage = storages[ALIAS]
    root = f"{storage.location}/".lstrip("/")  # type: ignore[attr-defined]
    with _as_os_errors():
        found = storage.bucket.objects.filter(  # type: ignore[attr-defined]
            Prefix=root + f"{folder}/".lstrip("/")
        )
        return {each.key.removeprefix(root): each.last_modified for each in found}


@contextmanager
def _as_os_errors() -> Iterator[None]:
    """So that an unreachable bucket is handled wherever a full disk is."""
    from boto3.exceptions import Boto3Error
    from botocore.exceptions import BotoCoreError, ClientError

    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError) as error:
        raise OSError(None, f"S3: {error}") from error
