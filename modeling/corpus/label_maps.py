"""A user's list of the labels, which may also give names to numbers or codes."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from modeling.corpus.formats.fields import scalar
from modeling.corpus.labels import SURELY_NO_RELATION
from modeling.errors import InputError, at_line, refuse_any
from modeling.tables import unquoted
from modeling.textfiles import filled_lines, printable
from modeling.worksheets import as_text, is_workbook, read_worksheets

MAX_LENGTH = 5_000_000  # Characters. Wikidata's properties with their descriptions have fewer.

_CELL = re.compile(r'(?:"[^"]*"|\([^()]*\)|[^,;])+')  # “Cause-Effect(e1,e2)” is one.
_NAME_AND_NUMBER = re.compile(r"\D[^\t]*[^\s,;] +\d+")  # Its commas are the name's.
_LINES = [
    re.compile(r'(?P<name>.*[^\s,;])[\s,;]{1,9}"?(?P<code>\d+)"?'),
    re.compile(r'"?(?P<code>\d+)"?[\s,;]+(?P<name>.+)'),
    re.compile(r"(?P<code>[^\t]+)\t(?P<name>.+)"),
    re.compile(r"(?P<code>)(?P<name>(?!\d+$).+)"),  # A number alone is the count, or a label.
]


class LabelMap:
    def __init__(self, file: str, relations: dict[str, str]) -> None:
        self.file = file
        self._relations = relations  # By each way in which a row may give one.
        self._unknown: Counter[str] = Counter()
        self._first_lines: dict[str, int] = {}

    def name_of(self, label: str) -> str:
        return self._relations.get(label, label)

    def translate(self, labels: tuple[str, ...], line: int) -> tuple[str, ...]:
        for label in labels:
            if label not in self._relations and label.casefold() not in SURELY_NO_RELATION:
                self._unknown[label] += 1
                self._first_lines.setdefault(label, line)
        return tuple(map(self.name_of, labels))

    def refuse_unknown(self, path: Path) -> None:
        """Call after each file. Dropping such a label, or calling it NA, would change scores."""
        cause = "the label “{}” is not in {}. Rows with it: {:,}."
        refuse_any(
            [
                at_line(path, self._first_lines[label], cause.format(label, self.file, rows))
                for label, rows in self._unknown.items()
            ]
        )


def read_label_map(path: Path) -> LabelMap:
    entries = {(code, name) for code, name in _entries(path) if name}
    if not entries:
        raise InputError(f"{path.name} lists no labels.")
    uses = Counter(code for code, _ in entries)
    by_code = {code: name for code, name in entries if uses[code] == 1}
    return LabelMap(path.name, by_code | {name: name for _, name in entries})


def _entries(path: Path) -> Iterator[tuple[str, str]]:
    """Each label's code and name."""
    lines = _lines(path)
    if lines and lines[0][1].lstrip().startswith(("{", "[")):
        yield from _json_entries(path, lines)
        return
    for number, line in lines:
        cells = line.split("\t") if "\t" in line else _CELL.findall(line)
        if sum(map(bool, map(str.strip, cells))) > 2 and not _NAME_AND_NUMBER.fullmatch(line):
            cause = "a label map has two columns at most: a name, and its number or code."
            raise InputError(at_line(path, number, cause))
        if found := next(filter(None, (each.fullmatch(line.strip()) for each in _LINES)), None):
            yield scalar(found["code"]), scalar(unquoted(found["name"]))


def _lines(path: Path) -> list[tuple[int, str]]:
    lines = filled_lines(path)
    if is_workbook(path):
        rows = (row for _, sheet in islice(read_worksheets(path), 1) for row in sheet)
        lines = enumerate(("\t".join(map(as_text, row)) for row in rows), 1)
    kept, length = [], 0
    for number, line in lines:
        if (length := length + len(line) + 1) > MAX_LENGTH:
            raise InputError(f"{path.name} is too large to be a label map.")
        kept.append((number, line))
    return kept


def _json_entries(path: Path, lines: list[tuple[int, str]]) -> Iterator[tuple[str, str]]:
    try:
        given = json.loads("\n".join(line for _, line in lines))
    except (ValueError, RecursionError) as error:
        line = lines[getattr(error, "lineno", 1) - 1][0]
        raise InputError(at_line(path, line, "this is not one JSON object or list.")) from error
    match given:
        case [*_, dict(last)]:  # CasRel has the map in both directions.
            given = last
    for key, value in given.items() if isinstance(given, dict) else enumerate(given):
        name = value[0] if isinstance(value, list) and value else value  # With its description.
        if isinstance(key, str) and (isinstance(name, int) or scalar(name).isdecimal()):
            yield scalar(name), printable(key).strip()
        else:
            yield scalar(key), scalar(name)
