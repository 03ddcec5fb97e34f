"""A sentence with its entities marked: `<e1>Ada</e1> lives in <e2>Leeds</e2>.`"""

import re

from modeling.corpus.records import Entity, Record, UnusableRowError
from modeling.textfiles import printable

_TAG = re.compile(r"<(/?e[12])>", re.IGNORECASE)
_TAGS = ["/e1", "/e2", "e1", "e2"]


def is_marked(text: str) -> bool:
    return bool(_TAG.search(text))


def marked(sentence: str) -> Record:
    """`e1` is the head. The record has no labels."""
    text, *rest = _TAG.split(printable(sentence).strip())
    tags = [tag.lower() for tag in rest[::2]]
    if sorted(tags) != _TAGS:
        raise UnusableRowError("the sentence needs one <e1>…</e1> and one <e2>…</e2>")
    at = {}
    for tag, piece in zip(tags, rest[1::2], strict=True):
        at[tag] = len(text)
        # A tag that stood between two spaces leaves one.
        text += piece if text[-1:].strip() else piece.lstrip()
    head, tail = (_entity(text, at[tag], at[f"/{tag}"]) for tag in ("e1", "e2"))
    return Record(text.rstrip(), head, tail, ())


def _entity(text: str, start: int, end: int) -> Entity:
    if not (name := text[start:end].strip()):
        raise UnusableRowError("an entity has no name")
    start = text.index(name, start)
    return Entity(name, name, (start, start + len(name)))
