"""The corpus file formats. A new one is a module here, and an entry in `FORMATS` or `LAYOUTS`."""

from collections.abc import Mapping
from pathlib import Path

from modeling.corpus.formats import json_layouts, lin, semeval, table
from modeling.corpus.records import Reader
from modeling.errors import InputError, at_line
from modeling.textfiles import filled_lines, opening
from modeling.worksheets import is_workbook

# Each gives a reader or None. The surer signs come first: any six columns could be Lin's.
FORMATS = (json_layouts.reader, lin.headed_reader, table.reader, semeval.reader, lin.reader)


def open_reader(path: Path, columns: Mapping[str, str]) -> Reader:
    """`columns` matter only for a table, or for JSON that is like one."""
    if is_workbook(path):
        found = table.reader(path, columns) or lin.reader(path, columns)
        return found or table.required_reader(path, columns)
    if not (opening(path) or any(filled_lines(path))):  # JSON may be too long to read as a line.
        raise InputError(f"{path.name} is empty.")
    for try_format in FORMATS:
        if reader := try_format(path, columns):
            return reader
    if table.looks_like_one(path):
        return table.required_reader(path, columns)
    cause = (
        "this is in no known corpus format. Each sentence needs its two entities. "
        "For plain text and a table of facts, build a corpus instead (build_corpus)."
    )
    raise InputError(at_line(path, next(filled_lines(path))[0], cause))
