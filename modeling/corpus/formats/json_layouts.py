"""JSON files. Any layout of a record may come in lines, in an array or in arrays under keys."""

import json
import re
from ast import literal_eval
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from modeling.corpus.formats import casrel, docred, fewrel, flat, opennre, opennre_old, tacred
from modeling.corpus.records import Reader, Record, SourceRow, Unusable, UnusableRowError
from modeling.errors import InputError, at_line
from modeling.jsonfiles import JsonRecord, grouped_json_records, json_records
from modeling.textfiles import filled_lines, first_lines, json_object, opening, printable

_RECORDS_TO_SAMPLE = 50
_ARRAY_OR_INDENTED = re.compile(r"\[\s*[]{]|\{[ \t]*\n")
_ARRAY_AFTER_TEXT = re.compile(r'\A[^{]*\n(\[\s*\{\s*"\w*)')
_GROUPED = re.compile(r'\{\s*"[^"]*"\s*:\s*\[\s*[]{]')


class Layout(NamedTuple):
    title: str
    recognises: Callable[[dict[str, Any]], bool]
    parse: Callable[[dict[str, Any]], Iterable[Record | Unusable]]


LAYOUTS = (
    Layout("OpenNRE JSON", opennre.recognises, opennre.parse),
    Layout("OpenNRE's older JSON", opennre_old.recognises, opennre_old.parse),
    Layout("TACRED JSON", tacred.recognises, tacred.parse),
    Layout("FewRel JSON", fewrel.recognises, fewrel.parse),
    Layout("CasRel JSON", casrel.recognises, casrel.parse),
    Layout("DocRED JSON", docred.recognises, docred.parse),
)


def reader(path: Path, columns: Mapping[str, str]) -> Reader | None:
    start = opening(path)
    if _GROUPED.match(start):
        with suppress(InputError):  # It may be a record that begins with a list.
            return _reader(path, columns, lambda: _of_records(grouped_json_records(path)))
    if _ARRAY_OR_INDENTED.match(start):
        return _reader(path, columns, lambda: _of_records(json_records(path)))
    if late := _ARRAY_AFTER_TEXT.search(start):
        cause = f"has text above its JSON, which begins “{late[1]}”. Remove that text."
        raise InputError(f"{path.name} {printable(cause)}")
    if any(line.lstrip().startswith('{"') or _object(line.strip()) for line in first_lines(path)):
        return _reader(path, columns, lambda: _of_lines(path))
    return None


def _reader(
    path: Path, columns: Mapping[str, str], rows: Callable[[], Iterator[SourceRow]]
) -> Reader:
    keys = flat.Keys(columns)
    layouts = *LAYOUTS, Layout("JSON with named keys", keys.recognises, keys.parse)
    for row in islice(rows(), _RECORDS_TO_SAMPLE):
        for layout in layouts:
            if isinstance(row.data, dict) and layout.recognises(row.data):
                return Reader(layout.title, rows(), partial(_parse, layout))
    if not (first := next(rows(), None)):
        raise InputError(f"{path.name} has no rows of data.")
    cause = "not a complete JSON object."
    if isinstance(first.data, dict):
        cause = (
            f"no known corpus format has the keys {printable(', '.join(first.data))[:200]}. "
            "If the sentence and each entity have a key of their own, name them with --columns."
        )
    raise InputError(at_line(path, first.line, cause))


def _parse(layout: Layout, data: Any) -> Iterable[Record | Unusable]:
    if not isinstance(data, dict):
        raise UnusableRowError("not a complete JSON object")
    return layout.parse(data)


def _of_lines(path: Path) -> Iterator[SourceRow]:
    return (
        SourceRow(number, line, _object(line.strip(", "))) for number, line in filled_lines(path)
    )


def _object(line: str) -> Any:
    """OpenNRE evaluates its lines, so some files in its format hold Python's notation."""
    if line.startswith("{'"):
        with suppress(MemoryError, RecursionError, SyntaxError, TypeError, ValueError):
            return json_object(json.dumps(literal_eval(line)))
    return json_object(line)


def _of_records(records: Iterator[JsonRecord]) -> Iterator[SourceRow]:
    for line, source, value, group in records:
        if group and isinstance(value, dict) and fewrel.recognises(value):
            value.setdefault("relation", group)
        yield SourceRow(line, source, value)
