"""Tables as people and spreadsheets save them, and as spreadsheets can safely open them."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from io import TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple, TextIO

from modeling import worksheets
from modeling.errors import InputError, at_line
from modeling.textfiles import printable, read_lines

DELIMITERS = "\t,;|"
MAX_LINES_ABOVE_HEADER = 50
MAX_CELL_LENGTH = 50_000_000  # One cell of a judging sheet holds a whole bag.

_FORMULA = re.compile(r"'*[=+\-@\t\r]")

csv.field_size_limit(MAX_CELL_LENGTH)


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: dict[str, str]


class _Header(NamedTuple):
    line: int
    names: list[str]


_Rows = Iterator[tuple[int, Sequence[object]]]


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Row]:
    """The named columns of each filled row. An absent optional column reads as blank."""
    header, rows = (_worksheet_table if is_workbook(path) else _text_table)(path, required)
    wanted = [*required, *optional]
    for name in wanted:
        if header.names.count(name) > 1:
            raise InputError(at_line(path, header.line, f"two columns are named “{name}”."))
    columns = {name: header.names.index(name) for name in wanted if name in header.names}
    blank = dict.fromkeys(optional, "")

    for line, cells in rows:
        named = {name: _unguarded(printable(_text(cells[at]))) for name, at in columns.items()}
        if all(_column_name(named[name]) == name for name in required):
            continue  # The header again, where files were joined.
        yield Row(line, blank | named)


def write_table(file: TextIO, rows: Iterable[Sequence[object]], delimiter: str = ",") -> None:
    writer = csv.writer(file, delimiter=delimiter)
    writer.writerows([_guarded(cell) for cell in row] for row in rows)


def write_delimited(file: BinaryIO, rows: Iterable[Sequence[object]], delimiter: str) -> None:
    text = TextIOWrapper(file, "utf-8", newline="")
    try:
        write_table(text, rows, delimiter)
    finally:
        text.detach()


def first_bytes(path: Path) -> bytes:
    """Empty for what cannot be read, so that the reader of text says why."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(1024)
    return b""


def is_workbook(path: Path) -> bool:
    return first_bytes(path).startswith(worksheets.SIGNATURES)


def _text_table(path: Path, required: Sequence[str]) -> tuple[_Header, _Rows]:
    nearest = _Header(1, [])
    for number, line in enumerate(islice(read_lines(path), MAX_LINES_ABOVE_HEADER + 1), 1):
        for delimiter in DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            nearest = _nearer(nearest, number, cells, required)
            if not _missing(nearest, required):
                return nearest, _filled_rows(path, nearest, delimiter)
    raise _no_header(path, nearest, required)


def _worksheet_table(path: Path, required: Sequence[str]) -> tuple[_Header, _Rows]:
    tables, nearest = {}, _Header(1, [])
    for title, worksheet in worksheets.read_worksheets(path):
        rows = enumerate(worksheet, 1)
        for number, cells in islice(rows, MAX_LINES_ABOVE_HEADER + 1):
            nearest = _nearer(nearest, number, cells, required)
            if not _missing(nearest, required):
                tables[title], nearest = (nearest, rows), _Header(1, [])
                break
    if not tables:
        raise _no_header(path, nearest, required)
    if len(tables) > 1:  # They may be two people's, or two systems'.
        cause = f"the worksheets “{'”, “'.join(tables)}” each have such a table. Keep one."
        raise InputError(f"{path.name}: {cause}")
    [(header, rows)] = tables.values()
    return header, ((line, cells) for line, cells in rows if any(map(_text, cells)))


def _nearer(best: _Header, line: int, cells: Sequence[object], required: Sequence[str]) -> _Header:
    other = _Header(line, [_column_name(_text(cell)) for cell in cells])
    return min(best, other, key=lambda header: len(_missing(header, required)))


def _missing(header: _Header, required: Sequence[str]) -> list[str]:
    return [name for name in required if name not in header.names]


def _no_header(path: Path, nearest: _Header, required: Sequence[str]) -> InputError:
    missing = ", ".join(_missing(nearest, required))
    cause = f"no column named {missing}. The header needs {', '.join(required)}."
    return InputError(at_line(path, nearest.line, cause))


def _filled_rows(path: Path, header: _Header, delimiter: str) -> _Rows:
    lines = islice(read_lines(path, MAX_CELL_LENGTH), header.line, None)
    # Strict, or a quote that is never closed would swallow the rest of the file.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line, width = header.line + 1, len(header.names)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells[width:]):
                cause = f"more cells than the header has. Quote cells that contain {delimiter!r}."
                raise InputError(at_line(path, line, cause))
            if any(cells):
                yield line, cells + [""] * (width - len(cells))
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        cause = f"this row's quotes do not pair up, or a cell is too long ({error})."
        raise InputError(at_line(path, line, cause)) from error


def _text(cell: object) -> str:
    return cell.strip() if isinstance(cell, str) else worksheets.as_text(cell)


def _column_name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().casefold())


def _guarded(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
