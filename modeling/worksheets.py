"""Reading the cells of users' workbooks."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from modeling.errors import InputError
from modeling.unpacking import ZIP

MAX_UNPACKED_BYTES = 500 * 10**6

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_MANIFESTS = {"[Content_Types].xml", "META-INF/manifest.xml"}
_BROKEN = (BadZipFile, CalamineError, EOFError, OSError, RuntimeError, ValueError, zlib.error)


def is_workbook(path: Path) -> bool:
    """False for what cannot be read, so that the reader of text says why."""
    with suppress(*_BROKEN):
        if path.is_file():
            with path.open("rb") as file:
                if file.peek().startswith(ZIP):
                    return not _MANIFESTS.isdisjoint(ZipFile(file).namelist())
                return file.peek().startswith(_COMPOUND_FILE)
    return False


def read_worksheets(path: Path) -> Iterator[tuple[str, Iterator[Sequence[object]]]]:
    """Each visible worksheet's title, and its rows from the very first, all equally long."""
    try:
        _check_packing(path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            for each in book.sheets_metadata:
                if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible:
                    sheet = book.get_sheet_by_name(each.name, load_merged_cells=False)
                    # Or #N/A in a verdict would read as a row left blank.
                    yield each.name, sheet.iter_rows(preserve_errors=True)
    except _BROKEN as error:
        cause = f"cannot be read as a workbook ({error}). Save it again as XLSX or CSV."
        raise InputError(f"{path.name} {cause}") from error


def as_text(cell: object) -> str:
    """A typed cell, whatever format it is shown in."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.value if isinstance(cell, CellError) else str(cell)


def _check_packing(path: Path) -> None:
    with path.open("rb") as file:
        if file.read(len(_COMPOUND_FILE)) == _COMPOUND_FILE:
            cause = "is an old .xls file, or has a password. Save it as XLSX without one."
            raise InputError(f"{path.name} {cause}")
        with ZipFile(file) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                limit = f"{MAX_UNPACKED_BYTES // 10**6} MB"
                raise InputError(f"{path.name} would unpack to more than {limit}. Save it as CSV.")
            if damaged := archive.testzip():  # Also holds each part to the size that it declares.
                raise BadZipFile(f"{damaged} is damaged")
