"""FewRel's rows, listed under their relation. An entity is [name, id, each mention's tokens]."""

from collections.abc import Iterator
from itertools import islice, product
from typing import Any

from modeling.corpus.formats.fields import Tokens, entity, joined, labels, offsets
from modeling.corpus.records import Entity, Record, UnusableRowError

_MOST_MENTIONS = 20


def recognises(row: dict[str, Any]) -> bool:
    return "tokens" in row and isinstance(row.get("h"), list) and isinstance(row.get("t"), list)


def parse(row: dict[str, Any]) -> Iterator[Record]:
    tokens = joined(row.get("tokens"))
    pairs = product(_mentions(row.get("h"), tokens), _mentions(row.get("t"), tokens))
    # The first of each, as FewRel's own loader has it, unless that is one and the same.
    head, tail = min(pairs, key=lambda pair: pair[0].span == pair[1].span)
    yield Record(tokens.text, head, tail, labels(row.get("relation")))


def _mentions(given: Any, tokens: Tokens) -> Iterator[Entity]:
    match given:
        case [name, entity_id, [_, *_] as mentions]:
            for places in islice(mentions, _MOST_MENTIONS):
                first, last = offsets(isinstance(places, list) and places[:1] + places[-1:])
                yield entity(tokens.text, entity_id, name, tokens.span(first, last + 1))
        case _:
            raise UnusableRowError("an entity is not a name, an id and its positions")
