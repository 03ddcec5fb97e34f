"""Comparing a name with a text, however either is typed."""

import re
from collections.abc import Iterator
from itertools import chain
from unicodedata import normalize

from modeling.corpus.records import Span
from modeling.corpus.tokens import UNSPACED

_WITHIN_WORD = re.compile(rf"(?:[^\W_{UNSPACED}]|[\u0300-\u036f]){{2}}")
_SPACES = re.compile(r"[^\S ]")


def spelling(name: str) -> str:
    """What stays of a name however it is typed: in any case, with spaces or underscores."""
    return " ".join(normalize("NFC", name).replace("İ", "i").casefold().replace("_", " ").split())


def names(text: str, name: str) -> bool:
    """Whether the text has the name as whole words, in any letter case."""
    return any(whole_words(spelling(text), spelling(name)))


def spells(text: str, span: Span, name: str) -> bool:
    mention = text[span[0] : span[1]]
    return covers_text(text, span) and (mention == name or _letters(mention) == _letters(name))


def covers_text(text: str, span: Span) -> bool:
    start, end = span
    return 0 <= start < end <= len(text) and not text[start:end].isspace()


def whole_tokens(text: str, name: str) -> Iterator[Span]:
    return ((start, end - 2) for start, end in _occurrences(f" {text} ", f" {name} "))


def whole_words(text: str, name: str) -> Iterator[Span]:
    spans = substrings(text, name)
    return (span for span in spans if not any(splits_word(text, at) for at in span))


def substrings(text: str, name: str) -> Iterator[Span]:
    forms = dict.fromkeys([name, normalize("NFC", name), normalize("NFD", name)])
    return chain.from_iterable(_occurrences(lowered(text), lowered(form)) for form in forms)


def splits_word(text: str, at: int) -> bool:
    return at > 0 and _WITHIN_WORD.match(text, at - 1) is not None


def lowered(text: str) -> str:
    """Lower case, with plain spaces for underscores and other spaces, and of the same length."""
    if not text.isascii():
        text = _SPACES.sub(" ", text.replace("İ", "i"))
    return text.lower().replace("_", " ")


def _letters(name: str) -> str:
    return "".join(spelling(name).split())


def _occurrences(text: str, name: str) -> Iterator[Span]:
    start = text.find(name) if name.strip() else -1
    while start >= 0:
        yield start, start + len(name)
        start = text.find(name, start + 1)
