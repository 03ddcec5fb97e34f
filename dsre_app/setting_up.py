"""What each command does first, so that none needs a step before it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from dsre_app.celery import app
from dsre_app.home import setup_lock
from modeling.errors import InputError
from modeling.experiments.models import Queue

_MIGRATION_LOCK = int.from_bytes(b"DSRE")


def set_up_project() -> None:
    with setup_lock(settings.HOME):
        with _alone_among_hosts():
            _migrate()
        if settings.EMBEDDED_BROKER and not settings.BROKER_FILE.exists():
            # Two workers that both found no tables would both create them.
            with app.connection_for_write() as broker:
                for queue in Queue.values:
                    broker.SimpleQueue(queue).close()


def _migrate() -> None:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    unknown = loader.applied_migrations.keys() - loader.disk_migrations.keys()
    if any(app_label in loader.migrated_apps for app_label, _ in unknown):
        raise InputError("A newer DSRE has upgraded this database. Upgrade on this host too.")
    if executor.migration_plan(loader.graph.leaf_nodes()):
        call_command("migrate", verbosity=0)


@contextmanager
def _alone_among_hosts() -> Iterator[None]:
    """The data folder's lock holds on one host, and several may start on one database at once."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])
