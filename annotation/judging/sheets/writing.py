"""The formats in which a sheet goes out."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import BinaryIO, NamedTuple

from annotation.judging.answers import disclosure
from annotation.judging.sheets import label_studio, workbook
from annotation.judging.sheets.contents import FACT_COLUMNS, Sheet
from modeling import workbooks
from modeling.tables import write_delimited


class Format(NamedTuple):
    media_type: str
    write: Callable[[BinaryIO, Sheet], None]


def write_sheet(file: BinaryIO, sheet: Sheet, extension: str) -> int:
    """Returns the number of items."""
    with disclosure(sheet.study, sheet.disclosed_to) if sheet.disclosed_to else nullcontext():
        FORMATS[extension].write(file, sheet)
        return sheet.tasks.count()


def _write_plain(file: BinaryIO, sheet: Sheet, delimiter: str) -> None:
    """Scripts rely on these columns and their order."""
    write_delimited(file, [("item", *FACT_COLUMNS, "sentences", "verdict")], delimiter)
    rows = (
        (
            number,
            *(getattr(item, name) for name in FACT_COLUMNS),
            "\n".join(sentence["text"] for sentence in item.sentences),
            "",
        )
        for number, item in sheet.items()
    )
    write_delimited(file, rows, delimiter)


FORMATS = {
    "xlsx": Format(workbooks.MEDIA_TYPE, workbook.write),
    "csv": Format("text/csv; charset=utf-8", partial(_write_plain, delimiter=",")),
    "tsv": Format(
        "text/tab-separated-values; charset=utf-8", partial(_write_plain, delimiter="\t")
    ),
    "json": Format("application/json", label_studio.write_tasks),
}
