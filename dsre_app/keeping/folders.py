"""Which stored folders the database points at."""

from collections.abc import Iterable
from typing import Any

from django.apps import apps
from django.db.models import Model

from dsre_app.keeping.tables import saved_models
from modeling.experiments.models import Job

PARTIAL_FILES = ".*.partial"  # See `modeling.atomic.replacing`.
_LASTING = ("folder", "corrections")  # On any model, a field of such a name holds a key.
_SCRATCH = "scratch"


def lasting_folders() -> set[str]:
    """They are discarded only after their row has gone."""
    return _keys(saved_models(apps).values(), _LASTING)


def scratch_folders() -> set[str]:
    """Of the jobs that can still use theirs. One that is empty may not exist."""
    jobs = Job.objects.only("kind", "state", _SCRATCH)
    return {job.scratch for job in jobs if job.needs_scratch} - {""}


def named_folders(models: Iterable[type[Model]]) -> set[str]:
    """All that deleting these models' rows would discard."""
    return _keys(models, (*_LASTING, _SCRATCH))


def _keys(models: Iterable[type[Model]], names: tuple[str, ...]) -> set[str]:
    keys: set[Any] = set()
    for model in models:
        for field in model._meta.fields:
            if field.name in names:
                keys.update(model._base_manager.values_list(field.name, flat=True))
    return keys - {"", None}
