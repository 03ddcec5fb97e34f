"""Finding where a text names an entity."""

from collections.abc import Callable, Iterator
from enum import Enum
from itertools import islice, product
from typing import NamedTuple

from modeling.corpus.name_parts import longest_parts
from modeling.corpus.records import Entity, Record, Span, UnusableRowError
from modeling.corpus.spellings import (
    covers_text,
    lowered,
    names,
    spells,
    splits_word,
    substrings,
    whole_tokens,
    whole_words,
)

_MOST_CANDIDATES = 20


class Found(Enum):
    """How a row's mentions were placed, from the surest way to the least sure."""

    GIVEN = "at the given offsets"
    INCLUSIVE = "at the given offsets, read with inclusive ends"
    UNLIKE_NAME = "at the given offsets, where the text differs from the name"
    BESIDE_NAME = "at the given offsets, though the names stand elsewhere in the sentence"
    MOVED = "by name, near given offsets that were off"
    BY_NAME = "by name"
    NEAREST = "by name, taking the nearest two of several mentions"
    INSIDE_WORD = "by name, inside a longer word"
    SHORTENED = "by a part of the name"


class Mentions(NamedTuple):
    head: Span
    tail: Span
    found: Found


def locate(record: Record) -> Mentions:
    text, head, tail, _, shortened = record
    if head.span and tail.span:
        mentions = _at_offsets(text, head, tail, head.span, tail.span)
    else:
        mentions = (
            _named_once(text, head.name, tail.name)
            or (shortened and _by_shortened_name(text, head.name, tail.name))
            or _by_name(text, head, tail)
        )
    if mentions.head == mentions.tail:
        raise UnusableRowError("head and tail are the same mention")
    return mentions


def gap(first: Span, second: Span) -> int:
    """The characters between two mentions. Negative if they overlap."""
    return max(first[0], second[0]) - min(first[1], second[1])


def _at_offsets(text: str, head: Entity, tail: Entity, at_head: Span, at_tail: Span) -> Mentions:
    head_name, tail_name = head.mention or head.name, tail.mention or tail.name
    if spells(text, at_head, head_name) and spells(text, at_tail, tail_name):
        return Mentions(at_head, at_tail, Found.GIVEN)
    at_head, at_tail = _exclusive(text, at_head, head_name), _exclusive(text, at_tail, tail_name)
    if spells(text, at_head, head_name) and spells(text, at_tail, tail_name):
        return Mentions(at_head, at_tail, Found.INCLUSIVE)
    if not (covers_text(text, at_head) and covers_text(text, at_tail)):
        raise UnusableRowError("an entity's offsets are empty or lie outside the sentence")
    moved = _moved(text, at_head, head_name), _moved(text, at_tail, tail_name)
    if moved != (at_head, at_tail):
        return Mentions(*moved, Found.MOVED)
    named = names(text, head_name) and names(text, tail_name)
    return Mentions(at_head, at_tail, Found.BESIDE_NAME if named else Found.UNLIKE_NAME)


def _exclusive(text: str, span: Span, name: str) -> Span:
    """Reads the end as inclusive if only that spells the name."""
    longer = span[0], span[1] + 1
    return longer if spells(text, longer, name) and not spells(text, span, name) else span


def _moved(text: str, span: Span, name: str) -> Span:
    """Offsets that count bytes or UTF-16 units drift. Those of an alias or a pronoun stay."""
    start, end = span
    mention = text[start:end]
    ragged = mention != mention.strip() or splits_word(text, start) or splits_word(text, end)
    if spells(text, span, name) or not (ragged or len(mention) == len(name)):
        return span
    return min(whole_words(text, name), key=lambda other: abs(other[0] - start), default=span)


def _named_once(text: str, head: str, tail: str) -> Mentions | None:
    """The usual case, in which there is nothing to choose."""
    folded, spans = lowered(text), []
    for name in lowered(head), lowered(tail):
        start = folded.find(name)
        if start < 0 or start != folded.rfind(name) or not name.strip():
            return None
        spans.append((start, start + len(name)))
    if any(splits_word(text, at) for at in spans[0] + spans[1]):
        return None
    return Mentions(spans[0], spans[1], Found.BY_NAME)


def _by_shortened_name(text: str, head: str, tail: str) -> Mentions | None:
    """None where both names stand in full, or where one is absent even in part."""
    heads, tails = (list(islice(substrings(text, n), _MOST_CANDIDATES)) for n in (head, tail))
    if heads and tails:
        return None
    heads = heads or longest_parts(text, head, tail)[:_MOST_CANDIDATES]
    tails = tails or longest_parts(text, tail, head)[:_MOST_CANDIDATES]
    apart = [spans for spans in product(heads, tails) if gap(*spans) >= 0]
    return Mentions(*min(apart, key=lambda spans: gap(*spans)), Found.SHORTENED) if apart else None


def _by_name(text: str, head: Entity, tail: Entity) -> Mentions:
    """Two separate mentions, as exact and as close together as the text allows."""
    heads: dict[Span, int] = {}
    tails: dict[Span, int] = {}

    def cost(spans: tuple[Span, Span]) -> tuple[bool, bool, int, int]:
        (at_head, at_tail), between = spans, gap(*spans)
        return at_head == at_tail, between < 0, heads[at_head] + tails[at_tail], between

    best = None
    for looseness, search in enumerate(_SEARCHES):
        for candidates, entity in (heads, head), (tails, tail):
            given = [entity.span] if entity.span and spells(text, entity.span, entity.name) else []
            for span in given or islice(search(text, entity.name), _MOST_CANDIDATES):
                candidates.setdefault(span, looseness)
        best = min(product(heads, tails), key=cost, default=None)
        if best and not cost(best)[1]:
            break
    if best is None:
        raise UnusableRowError(f"the sentence does not name the {'tail' if heads else 'head'}")
    if _SEARCHES[max(heads[best[0]], tails[best[1]])] is substrings:
        return Mentions(*best, Found.INSIDE_WORD)
    return Mentions(*best, Found.NEAREST if len(heads) * len(tails) > 1 else Found.BY_NAME)


_SEARCHES: tuple[Callable[[str, str], Iterator[Span]], ...] = (
    whole_tokens,
    whole_words,
    substrings,
)
