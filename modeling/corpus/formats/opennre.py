"""OpenNRE's rows: `text` with character offsets, or `token` with token offsets."""

from collections.abc import Iterator
from typing import Any

from modeling.corpus.formats.fields import Tokens, entity, joined, labels, offsets, scalar, string
from modeling.corpus.records import Entity, Record, Span, UnusableRowError
from modeling.corpus.spellings import spells, splits_word


def recognises(row: dict[str, Any]) -> bool:
    return isinstance(row.get("h"), dict) and isinstance(row.get("t"), dict)


def parse(row: dict[str, Any]) -> Iterator[Record]:
    words = row.get("token", row.get("tokens"))
    tokens = None if isinstance(row.get("text"), str) or words is None else joined(words)
    text = tokens.text if tokens else string(row, "text")
    head, tail = _entity(row, "h", text, tokens), _entity(row, "t", text, tokens)
    if not tokens and _is_cut_short(row["h"], head, text) and _is_cut_short(row["t"], tail, text):
        raise UnusableRowError("no names, and offsets that end one letter before the words do")
    annotated = row.get("anno_relation_list")
    relations = row.get("relation") if annotated is None else annotated or "[]"
    yield Record(text, head, tail, labels(relations))


def _is_cut_short(given: dict[str, Any], found: Entity, text: str) -> bool:
    """By an inclusive end, which only a name could confirm."""
    if given.get("name") or not found.span:
        return False
    end = found.span[1]
    one_short = splits_word(text, end) and not splits_word(text, end + 1)
    return one_short and text[end].isascii()  # In Korean it would be a particle.


def _entity(row: dict[str, Any], key: str, text: str, tokens: Tokens | None) -> Entity:
    if not isinstance(given := row.get(key), dict):
        raise UnusableRowError(f"no “{key}” entity")
    span = None if given.get("pos") is None else offsets(given["pos"])
    if span and tokens:
        span = _characters(*span, tokens, scalar(given.get("name")))
    named = entity(text, given.get("id"), given.get("name"), span)
    return named._replace(mention=scalar(given["mention"])) if "mention" in given else named


def _characters(start: int, end: int, tokens: Tokens, name: str) -> Span:
    """The characters of a token span. An end that is inclusive stays so, to be counted as such."""
    first, after = tokens.span(start, end + 1)
    if spells(tokens.text, (first, after), name) and tokens.words[end].strip():
        return first, after - 1
    return tokens.span(start, end)
