"""The database's version, which is the latest migration of each app."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.apps import apps
from django.apps.registry import Apps
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from dsre_app.keeping import database
from dsre_app.keeping.tables import INSTALLATION, all_models
from modeling.errors import InputError


def latest_migrations() -> dict[str, str]:
    return dict(MigrationLoader(None).graph.leaf_nodes())


def check_known(migrations: Mapping[str, str], holder: str) -> None:
    loader = MigrationLoader(None)
    squashed = {key for each in loader.replacements.values() for key in each.replaces}
    if unknown := set(migrations.items()) - set(loader.disk_migrations) - squashed:
        raise InputError(
            f"{holder} was saved by a newer DSRE, with the migration {'.'.join(max(unknown))}. "
            "Upgrade to open it."
        )


@contextmanager
def emptied_at(migrations: Mapping[str, str]) -> Iterator[Apps]:
    """Empty tables as they were at these migrations. What the block puts in is migrated on."""
    latest, models = latest_migrations(), all_models(apps)
    if migrations == latest:
        _empty(apps)
        yield apps
        return
    own = {m: list(m._base_manager.all()) for label, m in models.items() if label in INSTALLATION}
    # Built anew, so that no migration has to be reversible.
    database.drop(models.values())
    MigrationRecorder(connection).flush()
    earlier = _migrate(migrations)
    _empty(earlier)
    yield earlier
    emit_post_migrate_signal(0, False, connection.alias, apps=_migrate(latest), plan=[])
    database.empty(own)
    for model, rows in own.items():
        model._base_manager.bulk_create(rows)


def _empty(state: Apps) -> None:
    database.empty(m for label, m in all_models(state).items() if label not in INSTALLATION)


def _migrate(targets: Mapping[str, str]) -> Apps:
    def after_each(step: str, *_: object) -> None:
        # PostgreSQL will not alter a table whose new rows still await this check.
        if step == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    state = MigrationExecutor(connection, after_each).migrate(list(targets.items()))
    state.clear_delayed_apps_cache()
    return state.apps
