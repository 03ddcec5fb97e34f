"""Snapshots, locks and id counters, which each database does in its own way."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.apps import apps
from django.core.management.color import no_style
from django.db import OperationalError, connection, transaction
from django.db.models import AutoField, Max, Model
from psycopg.errors import DeadlockDetected, LockNotAvailable

from dsre_app.keeping.tables import all_models
from modeling.errors import InputError

_SECONDS_FOR_LOCKS = 60


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query sees the same moment, and nobody has to wait. Within `exclusive`, that holds."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        connection.ensure_connection()  # Connecting sets the mode.
        usual, connection.transaction_mode = connection.transaction_mode, "DEFERRED"  # type: ignore[attr-defined]
        try:
            with transaction.atomic():
                yield
        finally:
            connection.transaction_mode = usual  # type: ignore[attr-defined]
    else:
        with transaction.atomic():
            _execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            # A table that a restore truncates looks empty even to an earlier snapshot.
            _execute(f"LOCK {_tables(all_models(apps).values())} IN ACCESS SHARE MODE")
            yield


@contextmanager
def exclusive() -> Iterator[None]:
    """A transaction that all other writers wait for, and in which migrations can run.

    SQLite does not check foreign keys in it until `connection.check_constraints` is called.
    """
    with connection.constraint_checks_disabled(), transaction.atomic():
        if connection.vendor == "postgresql":
            _lock_all_tables()
        yield


def empty(models: Iterable[type[Model]]) -> None:
    tables = [model._meta.db_table for model in models]
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables))


def drop(models: Iterable[type[Model]]) -> None:
    with connection.schema_editor() as editor:
        for model in models:
            editor.execute(editor.sql_delete_table % {"table": _tables([model])})


def last_id(model: type[Model]) -> int:
    """The highest that was ever given out, or 0."""
    key = model._meta.pk
    if not isinstance(key, AutoField):
        return 0
    if connection.vendor == "sqlite":
        found = _execute("SELECT seq FROM sqlite_sequence WHERE name = %s", model._meta.db_table)
    else:
        sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s)::regclass)"
        found = _execute(sql, _tables([model]), key.column)
    return max(found or 0, model._base_manager.aggregate(last=Max("pk"))["last"] or 0)


def count_on_from(model: type[Model], last: int) -> None:
    """New rows get ids above this one, and above all that the table has had."""
    if not (last := max(last, last_id(model))):
        return
    if connection.vendor == "sqlite":
        _execute("DELETE FROM sqlite_sequence WHERE name = %s", model._meta.db_table)
        _execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", model._meta.db_table, last)
    else:
        # It outlasts a rollback, but it only moves forwards.
        sql = "SELECT setval(pg_get_serial_sequence(%s, %s), %s)"
        _execute(sql, _tables([model]), model._meta.pk.column, last)


def _lock_all_tables() -> None:
    """Lets go and tries again before PostgreSQL would end an annotator's request as a deadlock."""
    give_up = time.monotonic() + _SECONDS_FOR_LOCKS
    while time.monotonic() < give_up:
        try:
            with transaction.atomic():
                _execute("SET LOCAL lock_timeout = '200ms'")
                _execute(f"LOCK {_tables(all_models(apps).values())} IN ACCESS EXCLUSIVE MODE")
                _execute("SET LOCAL lock_timeout TO DEFAULT")
        except OperationalError as error:
            if not isinstance(error.__cause__, LockNotAvailable | DeadlockDetected):
                raise
        else:
            return
    raise InputError("The database is busy, perhaps with a backup. Try again when that has ended.")


def _tables(models: Iterable[type[Model]]) -> str:
    return ", ".join(connection.ops.quote_name(model._meta.db_table) for model in models)


def _execute(sql: str, *values: object) -> Any:
    """The first value that it gives, if any."""
    with connection.cursor() as cursor:
        cursor.execute(sql, values)  # type: ignore[arg-type]
        row = cursor.fetchone() if cursor.description else None
    return row and row[0]
