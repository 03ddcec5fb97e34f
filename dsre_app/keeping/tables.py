"""Any model's rows as plain values, which are the same on SQLite and PostgreSQL."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from typing import Any

from django.apps.registry import Apps
from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.models import Field, Model
from django.db.models.functions import Cast

from modeling.experiments import rows

type Rows = Sequence[Sequence[Any]]

# These describe the running installation, so a restore leaves them as it finds them.
INSTALLATION = ("experiments.worker", "experiments.storagemark")
# A session is as good as a password, and is signed with a key that stays behind.
_NOT_SAVED = (*INSTALLATION, "sessions.session")
_ROWS_AT_ONCE = 1_000
# JSON is among them since it travels as its text, which also tells a JSON null from no value.
_PLAIN = (
    models.BooleanField,
    models.CharField,
    models.FloatField,
    models.IntegerField,
    models.JSONField,
    models.TextField,
)


def all_models(apps: Apps) -> dict[str, type[Model]]:
    """By label. Each has a table of its own."""
    return {
        model._meta.label_lower: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    }


def saved_models(apps: Apps) -> dict[str, type[Model]]:
    return {label: model for label, model in all_models(apps).items() if label not in _NOT_SAVED}


def columns_of(model: type[Model]) -> dict[str, Field[Any, Any]]:
    fields = model._meta.local_concrete_fields
    return {field.attname: field for field in fields if not field.generated}


def dump(model: type[Model]) -> Iterator[Rows]:
    """In batches. A value that JSON lacks is to be written as its `str`."""
    selected = [
        Cast(name, models.TextField()) if isinstance(field, models.JSONField) else name
        for name, field in columns_of(model).items()
    ]
    found = model._base_manager.order_by("pk").values_list(*selected)
    return batched(found.iterator(_ROWS_AT_ONCE), _ROWS_AT_ONCE, strict=False)


def load(model: type[Model], columns: list[str], batches: Iterable[list[list[Any]]]) -> int:
    """Past the model, whose defaults and signals would change the rows. Returns their number."""
    database, quoted = connections[DEFAULT_DB_ALIAS], connection.ops.quote_name
    fields = [columns_of(model)[name] for name in columns]
    table = f"{quoted(model._meta.db_table)} ({', '.join(quoted(str(f.column)) for f in fields)})"
    insert = f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(fields))})"
    parsed = [(place, field) for place, field in enumerate(fields) if not _is_plain(field)]
    count = 0
    for batch in batches:
        for row in batch:
            for place, field in parsed:
                if row[place] is not None:
                    row[place] = field.get_db_prep_save(field.to_python(row[place]), database)
        rows.write(rows.Write(insert, batch, f"COPY {table} FROM STDIN"))
        count += len(batch)
    return count


def _is_plain(field: Field[Any, Any]) -> bool:
    return isinstance(field.target_field if isinstance(field, models.ForeignKey) else field, _PLAIN)
