"""Reading and writing rows without building the same SQL again.

The ORM takes several times longer to build a small query than the database takes to run it,
and storing one answer needs more than a dozen.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, wraps
from typing import Any, NamedTuple, TypeVar

from django.core.exceptions import ObjectDoesNotExist
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model, QuerySet
from django.db.models.expressions import RawSQL

Row = TypeVar("Row", bound=Model)


class _Argument(NamedTuple):
    place: int


def prepared(query: Callable[..., QuerySet[Row]]) -> Callable[..., list[Row]]:
    """For a query that only passes its arguments, plain values or lists of them, to lookups."""

    @cache
    def compiled(arguments: int) -> tuple[type[Row], str, Sequence[Any]]:
        rows = query(*(RawSQL("%s", [_Argument(place)]) for place in range(arguments)))
        return rows.model, *rows.query.sql_with_params()

    @wraps(query)
    def run(*arguments: Any) -> list[Row]:
        if any(isinstance(each, list) and len(each) != 1 for each in arguments):
            return list(query(*arguments))  # A batch repays its building.
        model, sql, parameters = compiled(len(arguments))
        values = [each[0] if isinstance(each, list) else each for each in arguments]
        filled = [
            values[each.place] if isinstance(each, _Argument) else each for each in parameters
        ]
        return list(model._default_manager.raw(sql, filled))

    return run


def refresh(row: Row, found: Sequence[Row]) -> None:
    """Gives a row the values of its stored twin, as a prepared query has found it."""
    if not found:
        raise ObjectDoesNotExist(f"No such {row._meta.verbose_name}.")
    for field in row._meta.fields:
        setattr(row, field.attname, getattr(found[0], field.attname))


def insert(rows: Sequence[Model]) -> None:
    """All have their ids, or none has and none is told its id."""
    if rows:
        _write(*_insert_statement(type(rows[0]), rows[0].pk is not None), rows)


def update(rows: Sequence[Model], *names: str) -> None:
    if rows:
        _write(*_update_statement(type(rows[0]), names), rows)


@cache
def _insert_statement(model: type[Model], with_id: bool) -> tuple[str, list[Field[Any, Any]]]:
    fields = [each for each in model._meta.fields if with_id or not each.primary_key]
    columns = ", ".join(f'"{each.column}"' for each in fields)
    places = ", ".join(["%s"] * len(fields))
    return f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({places})", fields


@cache
def _update_statement(
    model: type[Model], names: tuple[str, ...]
) -> tuple[str, list[Field[Any, Any]]]:
    fields = [each for each in model._meta.fields if each.attname in names]
    columns = ", ".join(f'"{each.column}" = %s' for each in fields)
    return f"UPDATE {model._meta.db_table} SET {columns} WHERE id = %s", [*fields, model._meta.pk]


def _write(sql: str, fields: Sequence[Field[Any, Any]], rows: Iterable[Model]) -> None:
    database = connections[DEFAULT_DB_ALIAS]
    values = [
        [f.get_db_prep_save(getattr(row, f.attname), database) for f in fields] for row in rows
    ]
    with database.cursor() as cursor:
        if len(values) == 1:
            cursor.execute(sql, values[0])
        else:
            cursor.executemany(sql, values)
