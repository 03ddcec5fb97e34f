"""Tables as people and spreadsheets save them, and as spreadsheets can safely open them."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TextIO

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


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Row]:
    """The named columns of each filled row. An absent optional column reads as blank."""
    header_line, delimiter, header = _find_header(path, required)
    wanted = [*required, *optional]
    for name in wanted:
        if header.count(name) > 1:
            raise InputError(at_line(path, header_line, f"two columns are named “{name}”."))
    columns = {name: header.index(name) for name in wanted if name in header}

    lines = islice(read_lines(path, MAX_CELL_LENGTH), header_line, None)
    for line, cells in _filled_rows(path, lines, delimiter, header_line):
        if any(cells[len(header) :]):
            cause = f"more cells than the header has. Quote cells that contain {delimiter!r}."
            raise InputError(at_line(path, line, cause))
        cells += [""] * (len(header) - len(cells))
        if all(_column_name(cells[columns[name]]) == name for name in required):
            continue  # The header again, where files were joined.
        named = {name: _unguarded(printable(cells[index])) for name, index in columns.items()}
        yield Row(line, dict.fromkeys(optional, "") | named)


def write_table(file: TextIO, rows: Iterable[Sequence[object]], delimiter: str = ",") -> None:
    writer = csv.writer(file, delimiter=delimiter)
    writer.writerows([_guarded(cell) for cell in row] for row in rows)


def delimiter_for(path: Path) -> str:
    return "\t" if path.suffix.lower() == ".tsv" else ","


def _find_header(path: Path, required: Sequence[str]) -> tuple[int, str, list[str]]:
    fewest_missing, likeliest_line = list(required), 1
    for number, line in enumerate(islice(read_lines(path), MAX_LINES_ABOVE_HEADER + 1), 1):
        for delimiter in DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            header = [_column_name(cell) for cell in cells]
            missing = [name for name in required if name not in header]
            if not missing:
                return number, delimiter, header
            if len(missing) < len(fewest_missing):
                fewest_missing, likeliest_line = missing, number
    cause = f"no column named {', '.join(fewest_missing)}. The header needs {', '.join(required)}."
    raise InputError(at_line(path, likeliest_line, cause))


def _filled_rows(
    path: Path, lines: Iterable[str], delimiter: str, lines_above: int
) -> Iterator[tuple[int, list[str]]]:
    # Strict, or a quote that is never closed would swallow the rest of the file.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = lines_above + 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield line, cells
            line = lines_above + reader.line_num + 1
    except csv.Error as error:
        cause = f"this row's quotes do not pair up, or a cell is too long ({error})."
        raise InputError(at_line(path, line, cause)) from error


def _column_name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().casefold())


def _guarded(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
