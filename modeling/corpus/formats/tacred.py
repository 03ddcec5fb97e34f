"""TACRED's rows: tokens, and a subject and an object with inclusive ends."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from modeling.corpus.formats.fields import entity, joined, labels, offsets
from modeling.corpus.records import Record, Span, UnusableRowError

_LEAST_EVIDENCE = 5  # Names.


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
    """Some copies do. Then no end equals its start, and most follow the last word of a name."""
    past_name = []
    for row in rows:
        with suppress(UnusableRowError):
            words = joined(row.get("token", row.get("tokens"))).words
            for start, end in _offsets(row):
                if start == end:
                    return False
                if 0 < end <= len(words) and words[end - 1].istitle():
                    following = "".join(words[end : end + 1])
                    past_name.append(following.islower() or not following[:1].isalnum())
    return sum(past_name) >= max(_LEAST_EVIDENCE, 2 * len(past_name) / 3)


def _offsets(row: dict[str, Any]) -> list[Span]:
    return [offsets([row.get(f"{role}_start"), row.get(f"{role}_end")]) for role in ("subj", "obj")]
