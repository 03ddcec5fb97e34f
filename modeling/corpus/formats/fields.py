"""Strings, token lists and offsets, as the JSON layouts hold them."""

import re
from contextlib import suppress
from itertools import accumulate
from math import isnan
from typing import Any, NamedTuple

from modeling.corpus.cells import id_or_name
from modeling.corpus.records import Entity, Span, UnusableRowError
from modeling.corpus.tokens import UNSPACED
from modeling.numbers import parse_whole_number
from modeling.textfiles import printable

_UNSPACED = re.compile(f"[{UNSPACED}]")


class Tokens(NamedTuple):
    """Tokens joined into a text, and each one's first character in it."""

    words: list[str]
    text: str
    starts: list[int]

    def span(self, start: int, end: int) -> Span:
        """A wrong one is empty. It is refused later, once the row's fact has been counted."""
        if not 0 <= start < end <= len(self.words):
            return 0, 0
        return self.starts[start], self.starts[end - 1] + len(self.words[end - 1])


def joined(words: Any) -> Tokens:
    """With spaces between the tokens, except where their script has none."""
    if not isinstance(words, list) or not set(map(type, words)) <= {str}:
        raise UnusableRowError("the tokens are not a list of strings")
    pieces = [f"{word} " for word in words]
    text = "".join(pieces)
    if not text.isascii() and _UNSPACED.search(text):
        by_character = max(map(len, words)) == 1  # Then “1”, “9” and “9” were one number.
        for index in range(len(words) - 1):
            if by_character or _UNSPACED.search(words[index][-1:] + words[index + 1][:1]):
                pieces[index] = words[index]
        text = "".join(pieces)
    return Tokens(words, printable(text[:-1]), list(accumulate(map(len, pieces), initial=0)))


def string(row: dict[str, Any], key: str) -> str:
    if not isinstance(row.get(key), str):
        raise UnusableRowError(f"no “{key}” string")
    return printable(row[key])


def entity(text: str, entity_id: Any, name: Any, span: Span | None = None) -> Entity:
    """The name stands in for a missing id, and the span's text for a missing name."""
    name = scalar(name) or (text[span[0] : span[1]].strip() if span else "")
    if not name:
        raise UnusableRowError("an entity has no name")
    return Entity(id_or_name(scalar(entity_id), name), name, span)


def offsets(pair: Any) -> Span:
    match pair:
        case [int(start), int(end)]:
            return start, end
        case [start, end]:
            with suppress(ValueError):
                return parse_whole_number(scalar(start), ""), parse_whole_number(scalar(end), "")
    raise UnusableRowError("an entity's offsets are not two whole numbers")


def labels(given: Any) -> tuple[str, ...]:
    if isinstance(given, float) and isnan(given):
        return ("nan",)  # What pandas makes of “NA”.
    return tuple(filter(None, map(scalar, given if isinstance(given, list) else [given])))


def scalar(value: Any) -> str:
    usable = isinstance(value, str | int) or (isinstance(value, float) and not isnan(value))
    return printable(str(value)).strip() if usable else ""
