"""CasRel's rows: a text, and a list of [head, relation, tail]."""

from collections.abc import Iterator
from typing import Any

from modeling.corpus.formats.fields import entity, labels, scalar, string
from modeling.corpus.records import Record, Unusable, UnusableRowError


def recognises(row: dict[str, Any]) -> bool:
    return "triple_list" in row


def parse(row: dict[str, Any]) -> Iterator[Record | Unusable]:
    text, triples = string(row, "text"), row.get("triple_list")
    if not triples or not isinstance(triples, list):
        raise UnusableRowError("no triples")
    for triple in triples:
        match triple:
            case [head, relation, tail] if scalar(head) and scalar(tail):
                pair = entity(text, None, head), entity(text, None, tail)
                yield Record(text, *pair, labels(relation))
            case _:
                yield Unusable("a triple is not a head, a relation and a tail", text)
