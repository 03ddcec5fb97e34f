"""Lin et al.'s rows: head id, tail id, head, tail, relation, sentence, `###END###`."""

import re

from modeling.corpus.records import Entity, Record, UnusableRowError
from modeling.textfiles import printable

END_MARK = "###END###"
_FIELDS = 6
_SPACED = re.compile(rf"[^\s,;|]+ [^\t]* {END_MARK} *")
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


def recognises(line: str) -> bool:
    return len(_split(line)) >= _FIELDS


def parse(line: str) -> Record | None:
    fields = [printable(_unquoted(field.strip())) for field in _split(line)]
    if len(fields) < _FIELDS:
        raise UnusableRowError("fewer than six tab-separated fields")
    head_id, tail_id, head, tail, label, *rest = fields
    if rest[0].casefold() in ("sentence", "sentences", "sent", "text"):
        return None  # A header.
    if not (head and tail):
        raise UnusableRowError("an entity has no name")
    # With the mark, a tab may be part of the sentence. Without it, further columns are not.
    sentence, marked, _ = " ".join(rest).partition(END_MARK)
    return Record(
        text=sentence.rstrip() if marked else rest[0],
        head=Entity(head_id or head, head),
        tail=Entity(tail_id or tail, tail),
        labels=(label,) if label else (),
    )


def _split(line: str) -> list[str]:
    # Some copies of NYT10 have spaces for tabs; their names never hold one.
    return line.split(None, _FIELDS - 1) if _SPACED.fullmatch(line) else line.split("\t")


def _unquoted(field: str) -> str:
    """A spreadsheet puts quotes around a cell that has commas or quotes in it."""
    quoted = _QUOTED.fullmatch(field)
    return quoted[1].replace('""', '"') if quoted else field
