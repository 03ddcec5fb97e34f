"""The lines of a user's text: a plain file, JSON documents, or a table's column."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from modeling.columns import column_name
from modeling.corpus.cells import ends_a_sentence
from modeling.corpus.formats.table import ALIASES
from modeling.errors import InputError, at_line
from modeling.headers import DELIMITERS
from modeling.jsonfiles import json_records
from modeling.tables import Row, read_table
from modeling.textfiles import json_object, opening, printable, read_lines
from modeling.worksheets import is_workbook

MAX_TEXT_LINE_LENGTH = 200_000_000  # A whole corpus may be one line.

_JSON_LINES = re.compile(r'\{ *"')
_JSON_ARRAY_OR_INDENTED = re.compile(r'\[\s*[{"]|\{\s*"')
_TEXT_TITLES = {"text", *ALIASES["text"]}


class Passage(NamedTuple):
    line: int
    text: str


def tidy(text: str) -> str:
    """Names and text both pass through here, so that they spell alike what looks alike."""
    return unicodedata.normalize("NFC", " ".join(printable(text.replace("\xad", "")).split()))


def read_text(path: Path) -> Iterator[Passage]:
    """Each line, with the blank ones. A blank one also follows each document or row."""
    lines: Iterator[tuple[int, str]]
    if documents := _documents(path):
        lines = ((at, line) for at, text in documents for line in [*text.split("\n"), ""])
    else:
        lines = enumerate(read_lines(path, MAX_TEXT_LINE_LENGTH), 1)
    return (Passage(number, tidy(line)) for number, line in lines)


def _documents(path: Path) -> Iterator[tuple[int, str]] | None:
    if is_workbook(path) or _is_header(start := opening(path)):
        rows = read_table(path, ["text"], aliases=ALIASES, lenient=True)
        return (_text_in(path, row) for row in rows)
    if _JSON_LINES.match(start):
        lines = enumerate(read_lines(path, MAX_TEXT_LINE_LENGTH), 1)
        return (_text_of(path, at, json_object(line)) for at, line in lines if line.strip())
    if _JSON_ARRAY_OR_INDENTED.match(start):
        return (_text_of(path, each.line, each.value) for each in json_records(path))
    return None


def _is_header(start: str) -> bool:
    line = start.partition("\n")[0].replace('"', "")
    titles = [column_name(cell) for cell in re.split(f"[{DELIMITERS}]", line)]
    like_prose = ends_a_sentence(line) or any(title.count("_") > 4 for title in titles)
    return len(titles) > 1 and not like_prose and not _TEXT_TITLES.isdisjoint(titles)


def _text_in(path: Path, row: Row) -> tuple[int, str]:
    if row.overflows:
        raise InputError(at_line(path, row.line, "more cells than the header has. Quote the text."))
    return row.line, row.cells["text"]


def _text_of(path: Path, line: int, document: Any) -> tuple[int, str]:
    match document:
        case str(text) | {"text": str(text)}:
            return line, text
    raise InputError(at_line(path, line, "not a complete JSON object with the key “text”."))
