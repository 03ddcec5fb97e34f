"""Finding a table's header, below any title, and with it the delimiter or the worksheet."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from modeling.columns import Columns
from modeling.errors import InputError, at_line
from modeling.textfiles import printable, read_lines
from modeling.worksheets import as_text, is_workbook, read_worksheets

DELIMITERS = "\t,;|"
MAX_LINES_ABOVE_HEADER = 50

NumberedRows = Iterator[tuple[int, Sequence[str]]]


class NoTableError(InputError):
    """The file has no header with the wanted columns."""


class Header(NamedTuple):
    line: int
    cells: Sequence[str]
    delimiter: str = ""


def header_of(path: Path) -> list[str]:
    """The first full row, whatever its columns are called."""
    return [printable(cell) for cell in likely_header(path).cells]


def text_header(path: Path, columns: Columns) -> Header:
    seen = []
    for header in _top_rows(path):
        if not columns.missing(header.cells):
            return header
        seen.append(header)
    raise _no_header(path, seen, columns)


def worksheet_table(path: Path, columns: Columns) -> tuple[Header, NumberedRows]:
    tables: dict[str, tuple[Header, NumberedRows]] = {}
    seen = []
    for title, rows in _worksheets(path):
        top = [Header(*row) for row in islice(rows, MAX_LINES_ABOVE_HEADER + 1)]
        seen += top
        numbered = bool(columns.numbered)
        headers = _full_rows(top) if numbered else [h for h in top if not columns.missing(h.cells)]
        if headers:
            below = (row[:2] for row in top[0 if numbered else headers[0].line :])
            tables[title] = headers[0], chain(below, rows)
    if not tables:
        raise _no_header(path, seen, columns)
    if len(tables) > 1:  # They may be two people's, or two systems'.
        cause = f"the worksheets “{'”, “'.join(tables)}” each have such a table. Keep one."
        raise InputError(f"{path.name}: {cause}")
    return tables.popitem()[1]


def likely_header(path: Path) -> Header:
    if is_workbook(path):
        tops = (islice(rows, MAX_LINES_ABOVE_HEADER + 1) for _, rows in _worksheets(path))
        full = _full_rows([Header(*row) for top in tops for row in top])
    else:
        full = _full_rows(list(_top_rows(path)))
    if not full:
        raise NoTableError(f"{path.name} is not a table.")
    return full[0]


def _top_rows(path: Path) -> Iterator[Header]:
    """The first lines, each as every delimiter would divide it."""
    for number, line in enumerate(islice(read_lines(path), MAX_LINES_ABOVE_HEADER + 1), 1):
        for delimiter in DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            yield Header(number, [cell.strip() for cell in cells], delimiter)


def _worksheets(path: Path) -> Iterator[tuple[str, NumberedRows]]:
    for title, rows in read_worksheets(path):
        yield title, enumerate(([as_text(cell).strip() for cell in row] for row in rows), 1)


def _full_rows(rows: Sequence[Header]) -> list[Header]:
    """Those of the usual shape that are mostly filled, as a title is not."""
    filled = [row for row in rows if sum(map(bool, row.cells)) > max(1, len(row.cells) / 2)]
    shapes = Counter((row.delimiter, len(row.cells)) for row in filled)
    usual = max(shapes, key=shapes.__getitem__, default=None)
    return [row for row in filled if (row.delimiter, len(row.cells)) == usual]


def _no_header(path: Path, seen: Sequence[Header], columns: Columns) -> NoTableError:
    rows = [*_full_rows(seen), *seen, Header(1, [])]
    nearest = min(rows, key=lambda row: len(columns.missing(row.cells)))
    missing, needed = (", ".join(columns.missing(cells)) for cells in (nearest.cells, []))
    cause = f"no column named {missing}. The header needs {needed}."
    return NoTableError(at_line(path, nearest.line, cause))
