"""Tables as people and spreadsheets save them, and as spreadsheets can safely open them."""

import csv
import re
from _csv import Reader
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import TextIOWrapper
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import BinaryIO, NamedTuple, TextIO

from modeling.columns import Columns
from modeling.errors import InputError, at_line
from modeling.headers import Header, NumberedRows, likely_header, text_header, worksheet_table
from modeling.textfiles import printable, read_lines
from modeling.worksheets import is_workbook

MAX_CELL_LENGTH = 50_000_000  # One cell of a judging sheet holds a whole bag.

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_FORMULA_STARTS = frozenset("'=+-@\t\r")
_OPENING_QUOTE = re.compile(r'(?:^|\t) *"')
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')

csv.field_size_limit(MAX_CELL_LENGTH)


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    overflows: bool = False  # It has more cells than the header, so they may be shifted.


def read_table(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    aliases: Mapping[str, Sequence[str]] | None = None,
    chosen: Mapping[str, str] | None = None,
    lenient: bool = False,
) -> Iterator[Row]:
    """The named columns of each filled row. An absent optional column reads as blank.

    `lenient` suits running text: a row that overflows is the caller's to skip, and a file with
    tabs need not quote its cells.
    """
    columns = Columns(required, optional, aliases or {}, chosen or {})
    if is_workbook(path):
        header, rows = worksheet_table(path, columns)
    else:
        header = likely_header(path) if columns.numbered else text_header(path, columns)
        above = 0 if columns.numbered else header.line
        plain = lenient and header.delimiter == "\t" and not _quotes_cells(path, above, header)
        rows = _plain_rows(path, above) if plain else _quoted_rows(path, above, header.delimiter)
    try:
        places = columns.numbered or columns.places(header.cells)
        if max(places.values()) >= len(header.cells):
            raise ValueError(f"the table has only {len(header.cells)} columns.")
    except ValueError as error:
        raise InputError(at_line(path, header.line, str(error))) from error
    return _named_rows(path, header, rows, columns, places, lenient)


def unquoted(cell: str) -> str:
    """A spreadsheet puts quotes around a cell that has commas or quotes in it."""
    quoted = _QUOTED.fullmatch(cell) if cell.startswith('"') else None
    return quoted[1].replace('""', '"') if quoted else cell


def write_table(file: TextIO, rows: Iterable[Sequence[object]], delimiter: str = ",") -> None:
    writer = csv.writer(file, delimiter=delimiter)
    writer.writerows(map(_guarded, rows))


def write_delimited(file: BinaryIO, rows: Iterable[Sequence[object]], delimiter: str) -> None:
    text = TextIOWrapper(file, "utf-8", newline="")
    try:
        write_table(text, rows, delimiter)
    finally:
        text.detach()


def _named_rows(
    path: Path,
    header: Header,
    rows: NumberedRows,
    columns: Columns,
    places: Mapping[str, int],
    lenient: bool,
) -> Iterator[Row]:
    width, blank = len(header.cells), dict.fromkeys(columns.optional, "")
    titles = [(places[name], header.cells[places[name]].casefold()) for name in columns.required]
    headed = not columns.numbered
    if not headed:
        rows = dropwhile(lambda row: sum(map(bool, row[1])) < 2, rows)  # A title.
    for line, cells in rows:
        if not any(cells):
            continue
        if (overflows := any(cells[width:])) and not lenient:
            cause = (
                f"more cells than the header has. Quote cells that contain {header.delimiter!r}."
            )
            raise InputError(at_line(path, line, cause))
        if len(cells) < width:
            cells = [*cells, *[""] * (width - len(cells))]
        if headed and all(cells[place].casefold() == title for place, title in titles):
            continue  # The header again, where files were joined.
        named = {name: _unguarded(printable(cells[place])) for name, place in places.items()}
        yield Row(line, blank | named, overflows)


def _quoted_rows(path: Path, above: int, delimiter: str) -> NumberedRows:
    lines = islice(read_lines(path, MAX_CELL_LENGTH), above, None)
    reader = _reader(lines, delimiter)
    line = above + 1
    try:
        for row in reader:
            yield line, [cell.strip() for cell in row]
            line = above + reader.line_num + 1
    except csv.Error as error:
        cause = f"this row's quotes do not pair up, or a cell is too long ({error})."
        raise InputError(at_line(path, line, cause)) from error


def _reader(lines: Iterable[str], delimiter: str) -> Reader:
    """Strict, or a quote that is never closed would swallow the rest of the file."""
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)


def _plain_rows(path: Path, above: int) -> NumberedRows:
    for number, line in islice(enumerate(read_lines(path), 1), above, None):
        yield number, [unquoted(cell.strip()) for cell in line.split("\t")]


def _quotes_cells(path: Path, above: int, header: Header) -> bool:
    """False if its quotes are the text's own: they do not pair up, or they swallow whole rows."""
    tabs = len(header.cells) - 1
    lines = islice(read_lines(path, MAX_CELL_LENGTH), above, None)
    # Only a row that opens a quote is parsed. It takes as many further lines as it spans.
    quoting = (line for line in lines if '"' in line and _OPENING_QUOTE.search(line))
    rows = (next(_reader(chain([line], lines), "\t")) for line in quoting)
    try:
        return tabs > 0 and all("".join(map(str.strip, row)).count("\t") < tabs for row in rows)
    except (csv.Error, InputError):
        return False


def _guarded(row: Sequence[object]) -> list[object]:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    return [
        f"'{cell}"
        if isinstance(cell, str) and cell[:1] in _FORMULA_STARTS and _FORMULA.match(cell)
        else cell
        for cell in row
    ]


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
