"""OpenNRE's JSON lines: `text` with character offsets, or `token` with token offsets."""

import re
from contextlib import suppress
from itertools import accumulate
from typing import Any

from modeling.corpus.mentions import spells
from modeling.corpus.records import Entity, Record, Span, UnusableRowError
from modeling.corpus.tokens import UNSPACED
from modeling.numbers import parse_whole_number
from modeling.textfiles import json_object, printable

_UNSPACED = re.compile(f"[{UNSPACED}]")


def recognises(line: str) -> bool:
    return line.lstrip().startswith('{"') or json_object(line) is not None


def parse(line: str) -> Record:
    row = json_object(line)
    if row is None:
        raise UnusableRowError("not a complete JSON object")
    tokens = row.get("token")
    if isinstance(row.get("text"), str):
        text, token_spans = printable(row["text"]), None
    elif isinstance(tokens, list) and all(isinstance(token, str) for token in tokens):
        text, token_spans = _joined(tokens)
    else:
        raise UnusableRowError("no “text” string or “token” list")
    head, tail = (_entity(row.get(key), key, text, token_spans) for key in ("h", "t"))
    labels = row.get("anno_relation_list") or row.get("relation", [])
    listed = labels if isinstance(labels, list) else [labels]
    return Record(text, head, tail, tuple(filter(None, map(_scalar, listed))))


def _joined(tokens: list[str]) -> tuple[str, list[Span]]:
    pieces = [f"{token} " for token in tokens]
    if _UNSPACED.search("".join(tokens)):
        for index in range(len(tokens) - 1):
            if _UNSPACED.search(tokens[index][-1:] + tokens[index + 1][:1]):
                pieces[index] = tokens[index]
    starts = accumulate(map(len, pieces), initial=0)
    spans = [(start, start + len(token)) for start, token in zip(starts, tokens, strict=False)]
    return printable("".join(pieces)[:-1]), spans


def _entity(given: Any, key: str, text: str, token_spans: list[Span] | None) -> Entity:
    if not isinstance(given, dict):
        raise UnusableRowError(f"no “{key}” entity")
    name = _scalar(given.get("name"))
    span = _offsets(given.get("pos"), key)
    if span and token_spans is not None:
        span = _characters(*span, token_spans, text, name)
    if span and not name:
        name = text[span[0] : span[1]].strip()
    if not name:
        raise UnusableRowError("an entity has no name")
    return Entity(_scalar(given.get("id")) or name, name, span)


def _offsets(pos: Any, key: str) -> Span | None:
    match pos:
        case None:
            return None
        case [int(start), int(end)]:
            return start, end
        case [start, end]:
            with suppress(ValueError):
                return parse_whole_number(str(start), key), parse_whole_number(str(end), key)
    raise UnusableRowError(f"the “pos” of “{key}” is not two whole numbers")


def _characters(start: int, end: int, token_spans: list[Span], text: str, name: str) -> Span:
    """The characters of a token span, whose end is inclusive if only that spells the name."""
    if 0 <= start <= end < len(token_spans):
        inclusive = token_spans[start][0], token_spans[end][1]
        if text[slice(*token_spans[end])].strip() and spells(text, inclusive, name):
            return inclusive
    if 0 <= start < end <= len(token_spans):
        return token_spans[start][0], token_spans[end - 1][1]
    return 0, 0  # Refused later, once the row's fact has been counted.


def _scalar(value: Any) -> str:
    return printable(str(value)).strip() if isinstance(value, str | int) else ""
