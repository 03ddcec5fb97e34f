"""JSON objects whose keys are a table's columns."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from modeling.corpus.formats import table
from modeling.corpus.formats.fields import labels, scalar
from modeling.corpus.formats.markup import is_marked
from modeling.corpus.records import Record, UnusableRowError
from modeling.tables import Row

TITLE = "JSON with named keys"


class Keys:
    def __init__(self, chosen: Mapping[str, str]) -> None:
        self._columns = table.wanted(chosen, "text")
        self._places = lru_cache(self._columns.places)

    def recognises(self, row: dict[str, Any]) -> bool:
        found = self._columns.candidates(list(row))
        texts = (scalar(list(row.values())[place]) for place in found.get("text", ()))
        return not self._columns.missing(list(row)) and (
            {"head", "tail"} <= found.keys() or any(map(is_marked, texts))
        )

    def parse(self, row: dict[str, Any]) -> Iterator[Record]:
        try:
            places = self._places(tuple(row))
        except ValueError as error:
            raise UnusableRowError("two keys could hold the same thing") from error
        values = list(row.values())
        given = {name: values[place] for name, place in places.items()}
        cells = {name: scalar(given.get(name)) for name in self._columns.names}
        for record in table.parse(Row(0, cells)):
            yield record._replace(labels=labels(given.get("relation")))
