"""OpenNRE's older rows: a `sentence`, and a `head` and `tail` without offsets."""

from collections.abc import Iterator
from typing import Any

from modeling.corpus.cells import without_end_mark
from modeling.corpus.formats.fields import entity, labels, string
from modeling.corpus.records import Record, UnusableRowError


def recognises(row: dict[str, Any]) -> bool:
    return "sentence" in row and all(isinstance(row.get(key), dict) for key in ("head", "tail"))


def parse(row: dict[str, Any]) -> Iterator[Record]:
    if not recognises(row):
        raise UnusableRowError("no “sentence”, “head” and “tail”")
    text = without_end_mark(string(row, "sentence"))
    head, tail = (
        entity(text, each.get("id"), each.get("word", each.get("name")))
        for each in (row["head"], row["tail"])
    )
    # Corpora in this layout name an entity by its title, and the sentence may have the surname.
    yield Record(text, head, tail, labels(row.get("relation")), shortened_names=True)
