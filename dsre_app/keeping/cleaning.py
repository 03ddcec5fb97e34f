"""Removing what crashes leave behind.

A folder that this database does not know may be another database's, and DATABASE_URL is easily
forgotten. So nothing is removed if there is a sign of that, nor anything newer than its rows.
"""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db.models import Max
from django.utils import timezone

from dsre_app.keeping import database
from dsre_app.keeping.folders import PARTIAL_FILES, lasting_folders, scratch_folders
from modeling.errors import InputError
from modeling.experiments import files
from modeling.experiments.models import Corpus, Job, Run
from modeling.experiments.storage_mark import bears_the_mark

WORK_IN_PROGRESS = timedelta(days=1)
_WRITTEN_LAST = {"corpora": "corpus.json", "runs": "ranking.json"}
_ADVICE = (
    "Nothing was removed. Check DATABASE_URL, DSRE_HOME and DSRE_FILES. If no other database uses "
    "this storage, as after `restore --replace`, give --force."
)


class Leftovers(NamedTuple):
    folders: list[str]
    partial_files: list[Path]
    sessions: int
    spared: list[str]  # Unused folders that are too recent.


def clean_up(*, dry_run: bool = False, force: bool = False) -> Leftovers:
    """`force` is the user's word that no other database uses this storage."""
    settled = timezone.now() - WORK_IN_PROGRESS
    # Listed before the rows are read, so that a folder's row cannot be missed for being new.
    stored = files.stored_folders()
    with database.snapshot():
        unused = sorted(stored.keys() - lasting_folders() - scratch_folders())
        newest_row = _newest_row()
    old = [key for key in unused if stored[key] < settled]
    if not force:
        _check_same_project(old)
        old = [key for key in old if newest_row and stored[key] < newest_row]

    expired = Session.objects.filter(expire_date__lt=timezone.now())
    spared = sorted(set(unused).difference(old))
    found = Leftovers(old, sorted(_partial_files(settled)), expired.count(), spared)
    if not dry_run:
        expired.delete()
        for path in found.partial_files:
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        for key in found.folders:
            files.discard(key)
    return found


def _newest_row() -> datetime | None:
    """Of those that come with a folder."""
    moments = (m._base_manager.aggregate(at=Max("created_at"))["at"] for m in (Corpus, Run, Job))
    return max(filter(None, moments), default=None)


def _check_same_project(unused: list[str]) -> None:
    if not bears_the_mark():
        raise InputError(f"The storage does not bear the mark of this database's site. {_ADVICE}")
    if stranger := next(filter(_is_finished, unused), None):
        raise InputError(
            f"This database does not know {stranger}, a finished corpus or run. {_ADVICE}"
        )


def _is_finished(key: str) -> bool:
    """A crash hardly ever leaves one that is."""
    header = _WRITTEN_LAST.get(key.partition("/")[0])
    if not header or not files.is_stored(key):  # This host may have kept a copy of a deleted one.
        return False
    finished = (files.local_path(key) / header).exists()
    files.forget_copy(key)  # A new copy would make the folder look recent.
    return finished


def _partial_files(before: datetime) -> Iterator[Path]:
    """On this host: files that were never put in place, and half-fetched copies of a bucket's."""
    storage = Path(settings.MEDIA_ROOT)
    for path in (
        *settings.HOME.glob(PARTIAL_FILES),
        *storage.glob(f"*/*/**/{PARTIAL_FILES}"),
        *(copy.parent for copy in storage.glob("*/tmp*/copy")),
    ):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < before.timestamp():
                yield path
