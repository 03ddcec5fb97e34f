"""Judging away from the desk: blind sheets go out, and verdicts come back."""

from annotation.judging.sheets.contents import Sheet
from annotation.judging.sheets.importing import Receipt, check_replaceable, store_sheet
from annotation.judging.sheets.label_studio import labelling_config
from annotation.judging.sheets.reading import read_sheet, read_verdict
from annotation.judging.sheets.writing import FORMATS, write_sheet

__all__ = [
    "FORMATS",
    "Receipt",
    "Sheet",
    "check_replaceable",
    "labelling_config",
    "read_sheet",
    "read_verdict",
    "store_sheet",
    "write_sheet",
]
