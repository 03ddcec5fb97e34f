"""Reading and writing rows without building the same SQL again.

The ORM takes several times longer to build a small query than the database takes to run it,
and storing one answer needs more than a dozen.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial, wraps
from types import NoneType
from typing import Any, NamedTuple

from django.core.exceptions import ObjectDoesNotExist
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import (
    BooleanField,
    CharField,
    Field,
    FloatField,
    ForeignKey,
    IntegerField,
    Model,
    QuerySet,
    TextField,
)
from django.db.models.expressions import RawSQL

Fields = Sequence[Field[Any, Any]]

_ROWS_WORTH_ANALYZING = 500
_PLAIN_FIELDS = BooleanField, CharField, FloatField, ForeignKey, IntegerField, TextField
_PLAIN_VALUES = {bool, float, int, str, NoneType}


def prepared[Row: Model](query: Callable[..., QuerySet[Row]]) -> Callable[..., list[Row]]:
    """For a query of whole rows that only passes its arguments, or lists of them, to lookups.

    It may `select_related` the row's own foreign keys, if they are never null.
    """

    @cache
    def compiled(arguments: int) -> _Compiled[Row]:
        return _Compiled(query(*(RawSQL("%s", [_Argument(place)]) for place in range(arguments))))

    @wraps(query)
    def run(*arguments: float | str | list[int]) -> list[Row]:
        if any(isinstance(each, list) and len(each) != 1 for each in arguments):
            return list(query(*arguments))  # A batch repays its building.
        values = [each[0] if isinstance(each, list) else each for each in arguments]
        return compiled(len(values)).run(values)

    return run


def refresh[Row: Model](row: Row, found: Sequence[Row]) -> None:
    """Gives a row the values of its stored twin, as a prepared query has found it."""
    if not found:
        raise ObjectDoesNotExist(f"No such {row._meta.verbose_name}.")
    for field in row._meta.fields:
        setattr(row, field.attname, getattr(found[0], field.attname))


class Write(NamedTuple):
    """One statement, with its values for each row."""

    sql: str
    values: list[list[Any]]
    copy: str = ""  # The same as PostgreSQL's COPY, which is many times quicker for many rows.


def inserting(rows: Sequence[Model]) -> Write:
    """All have their ids, or none has and none is told its id."""
    if not rows:
        return Write("", [])
    table, fields = _insertion(type(rows[0]), rows[0].pk is not None)
    sql = f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(fields))})"
    return Write(sql, _values(rows, fields), f"COPY {table} FROM STDIN")


def updating(rows: Sequence[Model], *attnames: str) -> Write:
    if not rows:
        return Write("", [])
    sql, fields = _update(type(rows[0]), attnames)
    return Write(sql, _values(rows, fields))


def write(*writes: Write) -> None:
    needed = [each for each in writes if each.values]
    database = connections[DEFAULT_DB_ALIAS]
    on_postgresql = database.vendor == "postgresql"
    with database.cursor() as cursor, database.wrap_database_errors:
        if on_postgresql and {len(each.values) for each in needed} == {1}:
            values = [value for each in needed for value in each.values[0]]
            cursor.execute("; ".join(each.sql for each in needed), values)  # One round trip.
            return
        for each in needed:
            if on_postgresql and each.copy:
                with cursor.copy(each.copy) as copy:
                    for values in each.values:
                        copy.write_row(values)
            else:
                cursor.executemany(each.sql, each.values)


def analyze(count: int, *models: type[Model]) -> None:
    """After so many rows were added. PostgreSQL plans for them only once it has sampled them."""
    database = connections[DEFAULT_DB_ALIAS]
    if database.vendor == "postgresql" and count >= _ROWS_WORTH_ANALYZING:
        tables = ", ".join(model._meta.db_table for model in models)
        database.on_commit(partial(_execute, f"ANALYZE (SKIP_LOCKED) {tables}"))


def _execute(sql: str) -> None:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(sql)


class _Argument(NamedTuple):
    place: int


class _Compiled[Row: Model]:
    def __init__(self, rows: QuerySet[Row]) -> None:
        compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.parameters = compiler.as_sql()
        self.model, self.width = rows.model, len(rows.model._meta.fields)
        related = compiler.klass_info["related_klass_infos"] if rows.query.select_related else []
        self.related = [(each["field"], each["select_fields"]) for each in related]
        self.converters = compiler.get_converters([column for column, *_ in compiler.select])

    def run(self, values: Sequence[float | str]) -> list[Row]:
        database = connections[DEFAULT_DB_ALIAS]
        filled = [values[p.place] if isinstance(p, _Argument) else p for p in self.parameters]
        with database.cursor() as cursor:
            cursor.execute(self.sql, filled)
            found = [list(cells) for cells in cursor.fetchall()]
        for place, (converters, column) in self.converters.items():
            for cells in found:
                for convert in converters:
                    cells[place] = convert(cells[place], column, database)
        return [self._row(cells) for cells in found]

    def _row(self, cells: list[Any]) -> Row:
        row = self.model.from_db(DEFAULT_DB_ALIAS, (), cells[: self.width])
        for key, places in self.related:
            target = key.related_model.from_db(DEFAULT_DB_ALIAS, (), [cells[p] for p in places])
            key.set_cached_value(row, target)
        return row


@cache
def _insertion(model: type[Model], with_id: bool) -> tuple[str, Fields]:
    fields = [each for each in model._meta.fields if with_id or not each.primary_key]
    columns = ", ".join(f'"{each.column}"' for each in fields)
    return f"{model._meta.db_table} ({columns})", fields


@cache
def _update(model: type[Model], attnames: tuple[str, ...]) -> tuple[str, Fields]:
    by_attname = {each.attname: each for each in model._meta.fields}
    fields = [by_attname[name] for name in attnames]
    columns = ", ".join(f'"{each.column}" = %s' for each in fields)
    return f"UPDATE {model._meta.db_table} SET {columns} WHERE id = %s", [*fields, model._meta.pk]


def _values(rows: Sequence[Model], fields: Fields) -> list[list[Any]]:
    return list(map(list, zip(*(_column(rows, field) for field in fields), strict=True)))


def _column(rows: Sequence[Model], field: Field[Any, Any]) -> list[Any]:
    """Most need no conversion, which would take a third of the time of a large write."""
    values = [getattr(row, field.attname) for row in rows]
    if isinstance(field, _PLAIN_FIELDS) and _PLAIN_VALUES.issuperset(map(type, values)):
        return values
    database = connections[DEFAULT_DB_ALIAS]
    return [field.get_db_prep_save(value, database) for value in values]
