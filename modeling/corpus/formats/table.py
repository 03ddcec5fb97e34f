"""Any table with a sentence in each row, and either two entities beside it or marks in it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from statistics import median

from modeling.columns import Columns
from modeling.corpus.cells import ends_a_sentence, id_or_name, listed, without_end_mark
from modeling.corpus.formats.fields import entity
from modeling.corpus.formats.markup import is_marked, marked
from modeling.corpus.records import Entity, Reader, Record, SourceRow, UnusableRowError
from modeling.corpus.spellings import spelling, spells
from modeling.errors import InputError
from modeling.headers import NoTableError, header_of
from modeling.numbers import parse_whole_number
from modeling.tables import Row, read_table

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
_ROWS_TO_SAMPLE = 5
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
    except InputError as error:
        if _has_marks(path, wanted(columns, "text")):
            rows = _read(path, wanted(columns, "text"))
        elif columns or not isinstance(error, NoTableError):
            raise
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
    text, label = without_end_mark(cells["text"]), cells["relation"]
    if label.count(" ") > 2 and ends_a_sentence(label) and not ends_a_sentence(text):
        raise UnusableRowError("the sentence runs on into the label; quote cells that have commas")
    if is_marked(text):
        text, head, tail = _marked(cells, text)
    else:
        head, tail = _entity(cells, "head", text), _entity(cells, "tail", text)
    yield Record(text, head, tail, _labels(label))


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
    with suppress(InputError):
        rows = islice(_read(path, columns), _ROWS_TO_SAMPLE)
        return any(is_marked(row.cells["text"]) for row in rows)
    return False


def _labels(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, listed(cell) or [cell]))


def _marked(cells: Mapping[str, str], sentence: str) -> tuple[str, Entity, Entity]:
    """Marks often count in the order of the text, while the columns say which is the head."""
    text, first, second, *_ = marked(sentence)
    given = [spelling(cells[role]) for role in ("head", "tail")]
    if given == [spelling(second.name), spelling(first.name)] and given[0] != given[1]:
        first, second = second, first
    return text, _named(cells, "head", first), _named(cells, "tail", second)


def _named(cells: Mapping[str, str], role: str, mention: Entity) -> Entity:
    name = cells[role] or mention.name
    return Entity(id_or_name(cells[f"{role}_id"], name), name, mention.span, mention.name)


def _entity(cells: Mapping[str, str], role: str, text: str) -> Entity:
    """A start counts only where the name stands there: a table does not say what it counts."""
    found = entity(text, cells[f"{role}_id"], cells[role])
    if cells[f"{role}_start"]:
        with suppress(ValueError):
            given = parse_whole_number(cells[f"{role}_start"], role)
            for start in given, given - 1:  # It may count from 1, or a space that was stripped.
                if spells(text, span := (start, start + len(found.name)), found.name):
                    return found._replace(span=span)
    return found
