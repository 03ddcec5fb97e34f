"""Any table with a sentence in each row, and either two entities beside it or marks in it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from statistics import median

from modeling.columns import Columns
from modeling.corpus.formats import lin
from modeling.corpus.formats.fields import entity
from modeling.corpus.formats.lin import END_MARK
from modeling.corpus.formats.markup import is_marked, marked
from modeling.corpus.records import Entity, Reader, Record, SourceRow, UnusableRowError
from modeling.corpus.spellings import names, spells
from modeling.errors import InputError
from modeling.headers import NoTableError, header_of
from modeling.numbers import parse_whole_number
from modeling.tables import Row, read_table
from modeling.worksheets import is_workbook

TITLE = "a table"
_HEADS = "head subject subj entity1 entity_1 e1 h head_entity".split()
_TAILS = "tail object obj entity2 entity_2 e2 t tail_entity".split()
ALIASES = {
    "text": "sentence sentences sent sentence_text".split(),
    "head": [*_HEADS, *(f"{name}_name" for name in _HEADS)],
    "tail": [*_TAILS, *(f"{name}_name" for name in _TAILS)],
    "relation": "label rel predicate relation_type relation_name relation_label".split(),
    "head_id": [f"{name}_id" for name in _HEADS],
    "tail_id": [f"{name}_id" for name in _TAILS],
    "head_start": [f"{name}_start" for name in _HEADS],
    "tail_start": [f"{name}_start" for name in _TAILS],
}
_LINS_COLUMNS = dict(zip("head_id tail_id head tail relation text".split(), "123456", strict=True))
_HINT = "Choose the columns by title or number (--columns text=A,head=B,tail=C,relation=D)."


def wanted(chosen: Mapping[str, str], *required: str) -> Columns:
    return Columns(required, [name for name in ALIASES if name not in required], ALIASES, chosen)


def reader(path: Path, columns: Mapping[str, str]) -> Reader | None:
    with suppress(NoTableError):
        return required_reader(path, columns)
    return None


def required_reader(path: Path, columns: Mapping[str, str]) -> Reader:
    try:
        rows = _read(path, wanted(columns, "text", "head", "tail"))
    except NoTableError as error:
        if _has_marks(path, wanted(columns, "text")):
            rows = _read(path, wanted(columns, "text"))
        elif columns:
            raise
        elif _is_lins_from_a_spreadsheet(path):
            rows = _read(path, wanted(_LINS_COLUMNS, "text", "head", "tail"))
        else:
            raise NoTableError(f"{error} {_HINT}") from error
    described = (
        SourceRow(row.line, " | ".join(filter(None, row.cells.values())), row) for row in rows
    )
    return Reader(TITLE, described, parse)


def looks_like_one(path: Path) -> bool:
    """Running text has commas too, but most of a table's cells are short."""
    with suppress(InputError):
        return median(len(cell.split()) for cell in header_of(path)) <= 2
    return False


def parse(row: Row) -> Iterator[Record]:
    if row.overflows:
        raise UnusableRowError("more cells than the header has")
    cells = row.cells
    text = cells["text"].removesuffix(END_MARK).rstrip()
    if is_marked(text):
        text, head, tail, *_ = marked(text)
        head, tail = _named(cells, "head", head), _named(cells, "tail", tail)
    else:
        head, tail = _entity(cells, "head", text), _entity(cells, "tail", text)
    yield Record(text, head, tail, (cells["relation"],) if cells["relation"] else ())


def _read(path: Path, columns: Columns) -> Iterator[Row]:
    return read_table(
        path,
        columns.required,
        columns.optional,
        aliases=ALIASES,
        chosen=columns.chosen,
        lenient=True,
    )


def _has_marks(path: Path, columns: Columns) -> bool:
    with suppress(NoTableError, StopIteration):
        return is_marked(next(_read(path, columns)).cells["text"])
    return False


def _is_lins_from_a_spreadsheet(path: Path) -> bool:
    with suppress(NoTableError):
        cells = header_of(path)
        if len(cells) >= len(_LINS_COLUMNS) and (is_workbook(path) or not lin.reader(path, {})):
            return END_MARK in "".join(cells[5:]) or all(names(cells[5], n) for n in cells[2:4])
    return False


def _named(cells: Mapping[str, str], role: str, mention: Entity) -> Entity:
    name = cells[role] or mention.name
    return Entity(cells[f"{role}_id"] or name, name, mention.span, mention.name)


def _entity(cells: Mapping[str, str], role: str, text: str) -> Entity:
    """A start counts only where the name stands there: a table does not say what it counts."""
    found = entity(text, cells[f"{role}_id"], cells[role])
    if cells[f"{role}_start"]:
        with suppress(ValueError):
            start = parse_whole_number(cells[f"{role}_start"], role)
            if spells(text, span := (start, start + len(found.name)), found.name):
                return found._replace(span=span)
    return found
