"""Writing Excel workbooks, row by row."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from numbers import Real
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, NamedTuple

from modeling.errors import InputError

MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MAX_ROWS = 1_048_576
MAX_LINES_SHOWN = 27  # No row is higher than 409 points.
_CELL_UNITS = 32_767  # Of UTF-16, in which an emoji takes two.
_EXACT_BELOW = 10**15  # A spreadsheet keeps 15 digits.
_NAME_LENGTH = 31
_NARROWEST, _WIDEST = 8, 70
_FRACTION_WIDTH = 11
_LINE_HEIGHT = 15  # Points.


class Column(NamedTuple):
    width: int
    choices: Sequence[str] = ()  # Offered in a drop-down.


class Marked(str):
    """Text with some spans in bold. They may overlap."""

    spans: list[tuple[int, int]]


class _Styles(NamedTuple):
    cell: Any
    marked: Any


def write_workbook(
    file: BinaryIO,
    sheets: Mapping[str, Iterable[Sequence[object]]],
    columns: Mapping[str, Column] | None = None,
) -> None:
    """Each sheet's first row is its header. Text too long for a cell goes on in the cells below.

    A column is as wide as its content, unless `columns` has its header.
    """
    # Slow to import, and most commands write no workbook.
    from xlsxwriter import Workbook

    from modeling.rich_worksheet import RichWorksheet

    with TemporaryDirectory() as scratch:
        book = Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(_sheet_name(name, taken=book.sheetnames), RichWorksheet)
            _fill(book, sheet, rows, columns or {})
        book.close()


def wrapped_lines(text: str, width: int) -> int:
    """An estimate that errs high. A CJK character has three bytes, and counts as two."""
    return sum((len(line) + len(line.encode())) // (2 * width) + 1 for line in text.split("\n"))


def _fill(
    book: Any, sheet: Any, rows: Iterable[Sequence[object]], columns: Mapping[str, Column]
) -> None:
    sheet.freeze_panes(1, 0)
    bold = book.add_format({"bold": True})
    top = _Styles(book.add_format({"bold": True, "bottom": 1}), bold)
    body = _Styles(book.add_format({"text_wrap": True, "valign": "top"}), bold)
    header: Sequence[object] = ()
    widths: list[int] = []
    lengths: dict[int, int] = defaultdict(int)
    line = 0
    for line, row in enumerate(part for whole in rows for part in _within_cells(whole)):
        if line == MAX_ROWS:
            raise InputError(f"A worksheet holds at most {MAX_ROWS:,} rows. Write CSV instead.")
        if line == 0:
            header, widths = row, [columns.get(str(title), Column(_WIDEST)).width for title in row]
        if (height := _height(row, widths)) > 1:
            # LibreOffice would show only the first line.
            sheet.set_row(line, _LINE_HEIGHT * min(height, MAX_LINES_SHOWN))
        for place, cell in enumerate(row):
            length = _write_cell(sheet, line, place, cell, body if line else top)
            lengths[place] = max(lengths[place], length)
    for place, title in enumerate(header):
        fitted = Column(min(max(lengths[place] + 2, _NARROWEST), _WIDEST))
        width, choices = columns.get(str(title), fitted)
        sheet.set_column(place, place, width, body.cell)
        if choices and line:
            # Other spellings may be typed: the import says which it cannot read.
            offer = {"validate": "list", "source": list(choices), "show_error": False}
            sheet.data_validation(1, place, line, place, offer)


def _height(row: Sequence[object], widths: Sequence[int]) -> int:
    """In lines. Most cells are plainly too short to wrap."""
    heights = [
        wrapped_lines(cell, width)
        for cell, width in zip(row, widths, strict=False)
        if isinstance(cell, str) and (len(cell) >= width or not cell.isascii() or "\n" in cell)
    ]
    return max(heights, default=1)


def _write_cell(sheet: Any, line: int, place: int, cell: object, styles: _Styles) -> int:
    """Returns its length as shown. XlsxWriter's own `write` would make formulas and links."""
    if cell is None or cell == "":
        return 0
    if isinstance(cell, bool):
        sheet.write_boolean(line, place, cell, styles.cell)
    elif not isinstance(cell, str) and isinstance(cell, Real) and _is_exact(cell):
        sheet.write_number(line, place, cell, styles.cell)
        return _FRACTION_WIDTH if cell % 1 else len(str(cell))
    elif isinstance(cell, Marked) and len(runs := _runs(cell, styles.marked)) > 2:
        sheet.write_rich_string(line, place, *runs, styles.cell)  # It refuses fewer.
    else:
        sheet.write_string(line, place, str(cell), styles.cell)
    return len(str(cell))


def _runs(text: Marked, bold: Any) -> list[Any]:
    runs, done = [], 0
    for start, end in sorted(text.spans):
        if end > max(start, done):
            runs += [text[done:start], bold, text[max(start, done) : end]]
            done = end
    return [run for run in (*runs, text[done:]) if run]


def _is_exact(number: Real) -> bool:
    return abs(number) < _EXACT_BELOW if isinstance(number, int) else math.isfinite(number)


def _within_cells(row: Sequence[object]) -> Iterable[Sequence[object]]:
    if not any(isinstance(cell, str) and len(cell) > _CELL_UNITS // 2 for cell in row):
        return [row]
    return zip_longest(*(_pieces(cell) if isinstance(cell, str) else [cell] for cell in row))


def _pieces(text: str) -> Iterator[str]:
    """They end after a line where they can."""
    start = 0
    while start < len(text):
        units = text[start : start + _CELL_UNITS].encode("utf-16-le")[: 2 * _CELL_UNITS]
        piece = units.decode("utf-16-le", "ignore")
        if start + len(piece) < len(text):
            piece = piece[: piece.rfind("\n") + 1] or piece
        yield piece
        start += len(piece)


def _sheet_name(title: str, taken: Iterable[str]) -> str:
    name = stem = re.sub(r"[][:*?/\\]", " ", title)[:_NAME_LENGTH].strip("' ")
    used = {each.lower() for each in taken}
    if name.lower() in used:
        name = f"{stem[: _NAME_LENGTH - 5]} {len(used) + 1}"
    return name
