"""JSON files. Any layout of a record may come in lines, in an array or in arrays under keys."""

import json
import re
from ast import literal_eval
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from modeling.corpus.formats import (
    casrel,
    docred,
    fewrel,
    flat,
    opennre,
    opennre_old,
    tacred,
)
from modeling.corpus.records import Reader, Record, SourceRow, Unusable, UnusableRowError
from modeling.errors import InputError, at_line
from modeling.jsonfiles import JsonRecord, grouped_json_records, json_records
from modeling.textfiles import filled_lines, first_lines, json_object, opening, printable

_RECORDS_TO_SAMPLE = 50
_ARRAY_OR_INDENTED = re.compile(r"\[\s*[]{]|\{[ \t]*\n")
_ARRAY_AFTER_TEXT = re.compile(r'\A[^{]*\n(\[\s*\{\s*"\w*)')
_GROUPED = re.compile(r'\{\s*"[^"]*"\s*:\s*\[\s*[]{]')
_SPLIT = re.compile(
    r"(train|training|test|dev|val|valid|validation)([_ ]?(set|data))?", re.IGNORECASE
)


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


_TACRED_COPY = Layout(
    "TACRED JSON, with exclusive ends", tacred.recognises, partial(tacred.parse, inclusive=False)
)


def reader(path: Path, columns: Mapping[str, str]) -> Reader | None:
    if not (rows := _source(path)):
        return None
    sample = list(islice(rows(), _RECORDS_TO_SAMPLE))
    if not sample:
        raise InputError(f"{path.name} has no rows of data.")
    keys = flat.Keys(columns)
    layout = _layout(sample, (*LAYOUTS, Layout(flat.TITLE, keys.recognises, keys.parse)))
    if layout:
        return Reader(layout.title, rows(), partial(_parse, layout))
    cause = "not a complete JSON object."
    if isinstance(first := sample[0].data, dict):
        cause = (
            f"no known corpus format has the keys {printable(', '.join(first))[:200]}. "
            "If the sentence and each entity have a key of their own, name them with --columns."
        )
    raise InputError(at_line(path, sample[0].line, cause))


def choosable_keys(path: Path) -> list[str] | None:
    """None unless the file is JSON. A known layout leaves no keys to choose."""
    if not (rows := _source(path)):
        return None
    sample = list(islice(rows(), _RECORDS_TO_SAMPLE))
    records = [] if _layout(sample, LAYOUTS) else _objects(sample)
    return list(map(printable, records[0])) if records else []


def _source(path: Path) -> Callable[[], Iterator[SourceRow]] | None:
    start = opening(path)
    if _GROUPED.match(start) and not _begins_with_a_record(path):
        return lambda: _of_records(_of_one_split(path, grouped_json_records(path)))
    if _ARRAY_OR_INDENTED.match(start):
        return lambda: _of_records(json_records(path))
    if late := _ARRAY_AFTER_TEXT.search(start):
        cause = f"has text above its JSON, which begins “{late[1]}”. Remove that text."
        raise InputError(f"{path.name} {printable(cause)}")
    if any(line.lstrip().startswith('{"') or _object(line.strip()) for line in first_lines(path)):
        return lambda: _of_lines(path)
    return None


def _begins_with_a_record(path: Path) -> bool:
    """One whose first value is a list, which looks like a list of records under a key."""
    with suppress(InputError):
        first, *more = (each.value for each in islice(json_records(path), 2))
        has_text = any(isinstance(value, str) for value in first.values())
        return any(each.recognises(first) for each in LAYOUTS) or (has_text and bool(more))
    return False


def _objects(sample: Iterable[SourceRow]) -> list[dict[str, Any]]:
    return [row.data for row in sample if isinstance(row.data, dict)]


def _layout(sample: Iterable[SourceRow], layouts: Sequence[Layout]) -> Layout | None:
    records = _objects(sample)
    found = next((each for row in records for each in layouts if each.recognises(row)), None)
    if found and found.parse is tacred.parse and tacred.have_exclusive_ends(records):
        return _TACRED_COPY
    return found


def _of_one_split(path: Path, records: Iterator[JsonRecord]) -> Iterator[JsonRecord]:
    first = ""
    for record in records:
        if _SPLIT.fullmatch(record.group) and record.group != (first := first or record.group):
            cause = f"it holds both “{first}” and “{record.group}”. Save each split as a file."
            raise InputError(at_line(path, record.line, printable(cause)))
        yield record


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
