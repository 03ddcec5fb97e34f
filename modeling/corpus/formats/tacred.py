"""TACRED's rows: tokens, and a subject and an object with inclusive ends."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from modeling.corpus.formats.fields import entity, joined, labels, offsets
from modeling.corpus.records import Record, Span, UnusableRowError

_PUNCTUATION = [[mark] for mark in ".,;:。\uff0c"]


def recognises(row: dict[str, Any]) -> bool:
    return "subj_start" in row and "obj_start" in row


def parse(row: dict[str, Any], *, inclusive: bool = True) -> Iterator[Record]:
    tokens = joined(row.get("token", row.get("tokens")))
    head, tail = (
        entity(tokens.text, None, None, tokens.span(start, end + inclusive))
        for start, end in _offsets(row)
    )
    yield Record(tokens.text, head, tail, labels(row.get("relation")))


def have_exclusive_ends(rows: Iterable[dict[str, Any]]) -> bool:
    """Some copies do. Then no end equals its start, and many fall on punctuation."""
    on_punctuation = []
    for row in rows:
        with suppress(UnusableRowError):
            words = joined(row.get("token", row.get("tokens"))).words
            for start, end in _offsets(row):
                if start == end:
                    return False
                on_punctuation.append(end == len(words) or words[end : end + 1] in _PUNCTUATION)
    return sum(on_punctuation) > len(on_punctuation) / 10


def _offsets(row: dict[str, Any]) -> list[Span]:
    return [offsets([row.get(f"{role}_start"), row.get(f"{role}_end")]) for role in ("subj", "obj")]
