"""Lin et al.'s rows: head id, tail id, head, tail, relation, sentence, `###END###`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from modeling.corpus.cells import END_MARK, id_or_name
from modeling.corpus.formats import table
from modeling.corpus.formats.markup import is_marked
from modeling.corpus.records import Entity, Reader, Record, SourceRow, UnusableRowError
from modeling.corpus.spellings import names
from modeling.headers import NoTableError, header_of
from modeling.tables import unquoted
from modeling.textfiles import filled_lines, first_lines, printable
from modeling.worksheets import is_workbook

TITLE = "Lin's format"
_COLUMNS = "head_id tail_id head tail relation text".split()
_SENTENCE = _COLUMNS.index("text")
_SPACED = re.compile(rf"[^\s,;|]+ [^\t]* {END_MARK} *")


def reader(path: Path, columns: Mapping[str, str]) -> Reader | None:
    """Chosen columns are then for the import's other files, if the end mark leaves no doubt."""
    rows = [] if is_workbook(path) else _first_rows(path)
    if not rows or any(is_marked(cells[_SENTENCE]) for cells in rows):
        return None if columns else _reader_of_table(path)
    if _names_other_columns(rows[0]) or (columns and not any(map(_has_end_mark, rows))):
        return None
    return _reader_of_lines(path)


def headed_reader(path: Path, columns: Mapping[str, str]) -> Reader | None:
    """Under a header that calls the ids head and tail, which as a table would be the names."""
    header, *rows = _first_rows(path) or [[]]
    if columns or table.wanted({}).candidates(header[:2]) != {"head": [0], "tail": [1]}:
        return None
    fits = not _names_other_columns(["", "", *header[2:]]) and any(map(_names_both, rows))
    return _reader_of_lines(path) if fits else None


def _first_rows(path: Path) -> list[list[str]]:
    return [cells for cells in map(_split, first_lines(path)) if len(cells) > _SENTENCE]


def _reader_of_lines(path: Path) -> Reader:
    return Reader(TITLE, (SourceRow(n, line, line) for n, line in filled_lines(path)), _parse)


def _reader_of_table(path: Path) -> Reader | None:
    """The same six columns, as a spreadsheet saves them."""
    with suppress(NoTableError):
        cells = header_of(path)
        if len(cells) > _SENTENCE and (_has_end_mark(cells) or _names_both(cells)):
            numbers = {name: str(number) for number, name in enumerate(_COLUMNS, 1)}
            return table.required_reader(path, numbers)._replace(format=TITLE)
    return None


def _names_both(cells: Sequence[str]) -> bool:
    return all(names(cells[_SENTENCE], name) for name in cells[2:4])


def _has_end_mark(cells: Sequence[str]) -> bool:
    return END_MARK in "".join(cells[_SENTENCE:])


def _names_other_columns(cells: Sequence[str]) -> bool:
    """One title alone may be an entity's name."""
    found = table.wanted({}).candidates(cells)
    return len(found) > 1 and any(
        _COLUMNS[place : place + 1] != [name] for name, [place, *_] in found.items()
    )


def _parse(line: str) -> Iterator[Record]:
    fields = [printable(unquoted(field.strip())) for field in _split(line)]
    if len(fields) <= _SENTENCE:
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
        Entity(id_or_name(head_id, head), head),
        Entity(id_or_name(tail_id, tail), tail),
        (label,) if label else (),
    )


def _split(line: str) -> list[str]:
    # Some copies of NYT10 have spaces for tabs; their names never hold one.
    return line.split(None, _SENTENCE) if _SPACED.fullmatch(line) else line.split("\t")
