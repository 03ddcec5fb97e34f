"""Backing up a project that is in use.

Folders are copied first, in rounds, until a snapshot of the database needs none that the file
lacks. The tables come from that snapshot. A folder is discarded only after a commit that stops
pointing at it, so one that was in use both before and after its copying was copied whole.
"""

from collections.abc import Callable
from pathlib import Path

from django.apps import apps
from django.utils import timezone

from dsre_app.keeping import archive, database, schema, tables
from dsre_app.keeping.archive import Manifest, Table, Writer
from dsre_app.keeping.folders import PARTIAL_FILES, lasting_folders, scratch_folders
from modeling.errors import InputError
from modeling.experiments import files

_UNFINISHED_OUTPUT = "attempt-"  # In a scratch folder. No later attempt reads it.


def back_up(
    path: Path, *, allow_missing: bool = False, say: Callable[[str], None] = lambda stage: None
) -> Manifest:
    try:
        with archive.writing(path) as writer:
            return _write(writer, allow_missing, say)
    except OSError as error:
        raise InputError(f"Cannot back up to {path}: {error.strerror or error}.") from error


def _write(writer: Writer, allow_missing: bool, say: Callable[[str], None]) -> Manifest:
    copied: dict[str, list[str]] = {}
    while True:
        with database.snapshot():
            lasting = lasting_folders()
            needed = lasting | scratch_folders()
            if needed <= copied.keys():
                missing = sorted(key for key in lasting if not copied[key])
                if missing and not allow_missing:
                    raise InputError(
                        f"The storage lacks {len(missing):,} of the project's folders, such as "
                        f"{missing[0]}. Check that it is this database's storage. "
                        "--allow-missing backs up all the rest."
                    )
                say("Copying the database")
                manifest = Manifest(
                    made_at=timezone.now().isoformat(timespec="seconds"),
                    migrations=schema.latest_migrations(),
                    tables=_copy_tables(writer),
                    folders={key: copied[key] for key in sorted(needed.difference(missing))},
                    missing=missing,
                )
                writer.add_manifest(manifest)
                return manifest
        say("Copying the stored files")
        copied |= {key: _copy_folder(writer, key) for key in sorted(needed - copied.keys())}


def _copy_tables(writer: Writer) -> dict[str, Table]:
    return {
        label: Table(
            columns=list(tables.columns_of(model)),
            rows=writer.add_rows(label, tables.dump(model)),
            last_id=database.last_id(model),
        )
        for label, model in tables.saved_models(apps).items()
    }


def _copy_folder(writer: Writer, key: str) -> list[str]:
    """The names of its files. It may be discarded at any moment."""
    try:
        top = files.local_path(key)
    except OSError:
        if key in lasting_folders() | scratch_folders():
            raise
        return []
    copied = []
    for name in _files_in(top):
        try:
            source = (top / name).open("rb")
        except FileNotFoundError:
            continue
        with source:
            writer.add_file(key, name, source)
        copied.append(name)
    return copied


def _files_in(top: Path) -> list[str]:
    def unless_gone(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):
            raise error  # Passing over an unreadable folder would make a backup with holes.

    paths = (folder / name for folder, _, names in top.walk(on_error=unless_gone) for name in names)
    found = (path.relative_to(top).as_posix() for path in paths if not path.match(PARTIAL_FILES))
    return sorted(name for name in found if not name.startswith(_UNFINISHED_OUTPUT))
