"""TACRED's rows: tokens, and a subject and an object with inclusive ends."""

from collections.abc import Iterator
from typing import Any

from modeling.corpus.formats.fields import Tokens, entity, joined, labels, offsets
from modeling.corpus.records import Entity, Record


def recognises(row: dict[str, Any]) -> bool:
    return "subj_start" in row and "obj_start" in row


def parse(row: dict[str, Any]) -> Iterator[Record]:
    tokens = joined(row.get("token", row.get("tokens")))
    head, tail = _entity(row, "subj", tokens), _entity(row, "obj", tokens)
    yield Record(tokens.text, head, tail, labels(row.get("relation")))


def _entity(row: dict[str, Any], role: str, tokens: Tokens) -> Entity:
    start, last = offsets([row.get(f"{role}_start"), row.get(f"{role}_end")])
    return entity(tokens.text, None, None, tokens.span(start, last + 1))
