"""Restoring a backup. It is one transaction, so a site that is serving sees all of it or none."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import NamedTuple

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, ProgrammingError, connection
from django.db.models import Model
from django.utils import timezone

from dsre_app.keeping import archive, database, schema, tables
from dsre_app.keeping.archive import DamagedError, Manifest, Reader
from dsre_app.keeping.backup import back_up
from dsre_app.keeping.folders import lasting_folders, named_folders, scratch_folders
from modeling.errors import InputError
from modeling.experiments import files, jobs, rows
from modeling.experiments.files import KEY
from modeling.experiments.models import Corpus, Job

_MISFITS = (DataError, IntegrityError, ProgrammingError, ValidationError)
_MALFORMED = (LookupError, OverflowError, RecursionError, TypeError, ValueError)


class Restored(NamedTuple):
    manifest: Manifest
    replaced: Path | None  # A backup of the project that was there.


def restore(
    path: Path, *, replace: bool = False, say: Callable[[str], None] = lambda stage: None
) -> Restored:
    say("Checking the backup")
    try:
        with archive.reading(path) as backup:
            schema.check_known(backup.manifest.migrations, path.name)
            _check_may_replace(replace)
            say("Restoring the stored files")
            with _adding_folders(backup) as present, database.exclusive():
                _check_may_replace(replace)  # Now that nobody else can write.
                with _setting_aside(say) if _has_data() else nullcontext() as replaced:
                    say("Restoring the database")
                    _replace_rows(backup, present)
    except OSError as error:
        raise InputError(f"Cannot restore {path.name}: {error.strerror or error}.") from error
    return Restored(backup.manifest, replaced)


def _has_data() -> bool:
    return User.objects.exists() or Corpus.objects.exists()  # All else belongs to one of them.


def _check_may_replace(replace: bool) -> None:
    if not replace and _has_data():
        raise InputError(
            "This project already has accounts or corpora. Restore into an empty one, or give "
            "--replace, which backs this one up first."
        )


@contextmanager
def _setting_aside(say: Callable[[str], None]) -> Iterator[Path]:
    path: Path = settings.HOME / f"replaced-{timezone.now():%Y%m%d-%H%M%S-%f}.dsre"
    say(f"Backing up the present project to {path}")
    back_up(path, allow_missing=True)
    try:
        yield path
    except BaseException:
        path.unlink()  # The project stays as it is.
        raise


@contextmanager
def _adding_folders(backup: Reader) -> Iterator[set[str]]:
    """Unpacks the folders that the storage lacks, before anyone has to wait. Gives the others."""
    present = backup.manifest.folders.keys() & files.stored_folders()
    added = backup.manifest.folders.keys() - present
    try:
        _unpack(backup, added)
        yield present
    except InputError, OSError, KeyboardInterrupt:  # A lost connection may have committed.
        for key in added - lasting_folders() - scratch_folders():  # Another restore may have won.
            files.discard(key)
        raise


def _unpack(backup: Reader, folders: Iterable[str]) -> None:
    for key in folders:
        backup.unpack(key, files.local_path(key))
        files.publish(key)


def _replace_rows(backup: Reader, folders_to_mend: Iterable[str]) -> None:
    models, running = tables.all_models(apps), Job.objects.filter(state=Job.State.RUNNING)
    last_ids = {label: database.last_id(model) for label, model in models.items()}
    attempts = dict(running.values_list("pk", "attempt"))
    with schema.emptied_at(backup.manifest.migrations) as state:
        _load(backup, tables.saved_models(state))
        _unpack(backup, folders_to_mend)

    # Sheets and messages of the replaced project are still about, so its ids are not used again.
    saved = backup.manifest.tables
    for label, model in models.items():
        restored = saved[label].last_id if label in saved else 0  # A migration may have lost it.
        database.count_on_from(model, max(last_ids[label], restored))
    # Likewise, a worker that holds a job must not take the job's next attempt for its own.
    for job, attempt in attempts.items():
        Job.objects.filter(pk=job, attempt__lt=attempt).update(attempt=attempt)
    for worker in set(running.values_list("worker", flat=True)):
        jobs.release(worker)
    rows.analyze(sum(table.rows for table in saved.values()), *models.values())


def _load(backup: Reader, models: Mapping[str, type[Model]]) -> None:
    saved = backup.manifest.tables
    expected = {label: sorted(tables.columns_of(model)) for label, model in models.items()}
    try:
        if {label: sorted(table.columns) for label, table in saved.items()} != expected:
            raise DamagedError(backup.path, "its tables are not those of its migrations")
        for label, table in saved.items():
            if tables.load(models[label], table.columns, backup.rows(label)) != table.rows:
                raise DamagedError(backup.path, f"{label} does not have {table.rows:,} rows")
        connection.check_constraints()
    except _MISFITS as error:
        raise InputError(f"{backup.path.name} has a row that cannot be stored: {error}") from error
    except _MALFORMED as error:
        raise DamagedError(backup.path, f"a row cannot be read ({error})") from error
    for key in named_folders(models.values()):
        if not KEY.fullmatch(key):  # Deleting its row would remove whatever is there.
            raise DamagedError(backup.path, f"a row points outside the storage, at {key!r}")
    for label, table in saved.items():
        database.count_on_from(models[label], table.last_id)
