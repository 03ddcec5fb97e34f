"""Finding every entity that a text names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from modeling.corpus.tokens import UNSPACED

_WORD_CHARACTER = re.compile(rf"[^\W_{UNSPACED}]")
_UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")
_FULL_WIDTH = re.compile(r"[\uff08\uff09\uff10-\uff19\uff21-\uff3a\uff41-\uff5a]+")


class Name(NamedTuple):
    text: str
    entity: str


@dataclass(frozen=True, eq=False)
class Fit:
    """The names that a piece of text may be. They may be several entities'."""

    names: tuple[Name, ...]
    entity: str | None  # Unless they are.


class Mention(NamedTuple):
    start: int
    end: int
    fit: Fit


class NameFinder:
    def __init__(self, names: Iterable[Name]) -> None:
        by_spelling = defaultdict(list)
        for name in names:
            by_spelling[folded(name.text)].append(name)
        self._names = [tuple(alike) for alike in by_spelling.values()]
        self._automaton = AhoCorasick(by_spelling, store_patterns=False)
        self._fit = cache(self._fitting)  # Thousands of entities may share a name.

    def find(self, text: str, *, ignore_case: bool) -> list[Mention]:
        """Mentions that do not overlap, in order. Of two that would, the longer stays."""
        # Every match is asked for: the longest at a place may fail where a shorter one holds.
        matches = self._automaton.find_matches_as_indexes(folded(text), overlapping=True)
        matches.sort(key=lambda match: (match[1] - match[2], match[1]))
        mentions, taken = [], bytearray(len(text))
        for number, start, end in matches:
            if taken[start] or taken[end - 1] or not _stands_alone(text, start, end):
                continue
            if fit := self._fit(number, text[start:end], ignore_case):
                mentions.append(Mention(start, end, fit))
                taken[start:end] = b"\1" * (end - start)
        return sorted(mentions)

    def _fitting(self, number: int, written: str, ignore_case: bool) -> Fit | None:
        names = self._names[number]
        if not ignore_case:
            exact = tuple(name for name in names if name.text == written)
            names = exact or tuple(name for name in names if _has_capitals_of(name.text, written))
        entities = {name.entity for name in names}
        return Fit(names, entities.pop() if len(entities) == 1 else None) if names else None


def folded(text: str) -> str:
    """Without what people type in several ways, and of the same length."""
    text = _FULL_WIDTH.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    return text.replace("İ", "i").lower().replace("ς", "σ").replace("_", " ").replace("’", "'")


def _has_capitals_of(name: str, written: str) -> bool:
    """“Bath” is not “bath” and “US” is not “Us”, but a name in lower case says nothing."""
    if name.isupper() and " " not in name:
        return written.isupper()
    return name.islower() or not written.islower()


def _stands_alone(text: str, start: int, end: int) -> bool:
    """No word runs on at either end, which only a script with spaces can show."""
    before = start - 1
    while before > 0 and _is_mark(text[before]):
        before -= 1
    if before >= 0 and _runs_on(text[start], text[before]):
        return False
    return end == len(text) or not (_is_mark(text[end]) or _runs_on(text[end - 1], text[end]))


def _runs_on(inside: str, outside: str) -> bool:
    return bool(_WORD_CHARACTER.match(outside)) and not _UNSPACED_CHARACTER.match(inside)


def _is_mark(character: str) -> bool:
    """An accent or a vowel sign, which belongs to the letter before it."""
    return unicodedata.category(character)[0] == "M"
