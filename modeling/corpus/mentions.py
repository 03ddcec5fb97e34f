"""Finding where a text names an entity."""

import re
from collections.abc import Callable, Iterator
from enum import Enum
from itertools import chain, islice, product
from typing import NamedTuple
from unicodedata import normalize

from modeling.corpus.name_parts import longest_parts
from modeling.corpus.records import Entity, Record, Span, UnusableRowError
from modeling.corpus.tokens import UNSPACED

_MOST_CANDIDATES = 20
_WITHIN_WORD = re.compile(rf"(?:[^\W_{UNSPACED}]|[\u0300-\u036f]){{2}}")
_SPACES = re.compile(r"[^\S ]")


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


def names(text: str, name: str) -> bool:
    """Whether the text has the name as whole words, in any letter case."""
    return any(_whole_words(spelling(text), spelling(name)))


def spelling(name: str) -> str:
    """What stays of a name however it is typed: in any case, with spaces or underscores."""
    return " ".join(normalize("NFC", name).replace("İ", "i").casefold().replace("_", " ").split())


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
    if not (_covers_text(text, at_head) and _covers_text(text, at_tail)):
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
    ragged = mention != mention.strip() or _splits_word(text, start) or _splits_word(text, end)
    if spells(text, span, name) or not (ragged or len(mention) == len(name)):
        return span
    return min(_whole_words(text, name), key=lambda other: abs(other[0] - start), default=span)


def _covers_text(text: str, span: Span) -> bool:
    start, end = span
    return 0 <= start < end <= len(text) and not text[start:end].isspace()


def spells(text: str, span: Span, name: str) -> bool:
    mention = text[span[0] : span[1]]
    return _covers_text(text, span) and (mention == name or _letters(mention) == _letters(name))


def _letters(name: str) -> str:
    return "".join(spelling(name).split())


def _named_once(text: str, head: str, tail: str) -> Mentions | None:
    """The usual case, in which there is nothing to choose."""
    folded, spans = _folded(text), []
    for name in _folded(head), _folded(tail):
        start = folded.find(name)
        if start < 0 or start != folded.rfind(name) or not name.strip():
            return None
        spans.append((start, start + len(name)))
    if any(_splits_word(text, at) for at in spans[0] + spans[1]):
        return None
    return Mentions(spans[0], spans[1], Found.BY_NAME)


def _by_shortened_name(text: str, head: str, tail: str) -> Mentions | None:
    """None where both names stand in full, or where one is absent even in part."""
    heads, tails = (list(islice(_substrings(text, n), _MOST_CANDIDATES)) for n in (head, tail))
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
    if _SEARCHES[max(heads[best[0]], tails[best[1]])] is _substrings:
        return Mentions(*best, Found.INSIDE_WORD)
    return Mentions(*best, Found.NEAREST if len(heads) * len(tails) > 1 else Found.BY_NAME)


def _occurrences(text: str, name: str) -> Iterator[Span]:
    start = text.find(name) if name.strip() else -1
    while start >= 0:
        yield start, start + len(name)
        start = text.find(name, start + 1)


def _whole_tokens(text: str, name: str) -> Iterator[Span]:
    return ((start, end - 2) for start, end in _occurrences(f" {text} ", f" {name} "))


def _substrings(text: str, name: str) -> Iterator[Span]:
    forms = dict.fromkeys([name, normalize("NFC", name), normalize("NFD", name)])
    return chain.from_iterable(_occurrences(_folded(text), _folded(form)) for form in forms)


def _whole_words(text: str, name: str) -> Iterator[Span]:
    spans = _substrings(text, name)
    return (span for span in spans if not any(_splits_word(text, at) for at in span))


def _splits_word(text: str, at: int) -> bool:
    return at > 0 and _WITHIN_WORD.match(text, at - 1) is not None


def _folded(text: str) -> str:
    """Lower case, with plain spaces for underscores and other spaces, and of the same length."""
    if not text.isascii():
        text = _SPACES.sub(" ", text.replace("İ", "i"))
    return text.lower().replace("_", " ")


_SEARCHES: tuple[Callable[[str, str], Iterator[Span]], ...] = (
    _whole_tokens,
    _whole_words,
    _substrings,
)
