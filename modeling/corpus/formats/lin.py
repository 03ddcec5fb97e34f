"""Lin et al.'s rows: head id, tail id, head, tail, relation, sentence, `###END###`."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from modeling.corpus.records import Entity, Reader, Record, SourceRow, UnusableRowError
from modeling.tables import unquoted
from modeling.textfiles import filled_lines, first_lines, printable

END_MARK = "###END###"
_FIELDS = 6
_SPACED = re.compile(rf"[^\s,;|]+ [^\t]* {END_MARK} *")


def reader(path: Path, columns: Mapping[str, str]) -> Reader | None:
    if columns or all(len(_split(line)) < _FIELDS for line in first_lines(path)):
        return None
    rows = (SourceRow(number, line, line) for number, line in filled_lines(path))
    return Reader("Lin's tab format", rows, _parse)


def marked_reader(path: Path, columns: Mapping[str, str]) -> Reader | None:
    """For a file whose rows end with the mark. It can be nothing else."""
    ends = ("".join(_split(line)[_FIELDS - 1 :]) for line in first_lines(path))
    return reader(path, {}) if any(END_MARK in end for end in ends) else None


def _parse(line: str) -> Iterator[Record]:
    fields = [printable(unquoted(field.strip())) for field in _split(line)]
    if len(fields) < _FIELDS:
        raise UnusableRowError("fewer than six tab-separated fields")
    head_id, tail_id, head, tail, label, *rest = fields
    if rest[0].casefold() in ("sentence", "sentences", "sent", "text"):
        return  # A header.
    if not (head and tail):
        raise UnusableRowError("an entity has no name")
    # With the mark, a tab may be part of the sentence. Without it, further columns are not.
    sentence, marked, _ = " ".join(rest).partition(END_MARK)
    yield Record(
        sentence.rstrip() if marked else rest[0],
        Entity(head_id or head, head),
        Entity(tail_id or tail, tail),
        (label,) if label else (),
    )


def _split(line: str) -> list[str]:
    # Some copies of NYT10 have spaces for tabs; their names never hold one.
    return line.split(None, _FIELDS - 1) if _SPACED.fullmatch(line) else line.split("\t")
