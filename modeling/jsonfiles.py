"""The records of a JSON file, one at a time and each with its line, however long the file is."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from modeling.errors import InputError, at_line
from modeling.textfiles import MAX_LINE_LENGTH, check_text, open_text, printable

MAX_RECORD_LENGTH = MAX_LINE_LENGTH

_GAP = re.compile(r"[\s,\ufeff]*")
_DECODER = json.JSONDecoder(strict=False)


class JsonRecord(NamedTuple):
    line: int
    source: str
    value: Any
    group: str = ""


def json_records(path: Path) -> Iterator[JsonRecord]:
    """The members of an array, or values that follow one another."""
    with open_text(path) as file:
        scanner = _Scanner(path, file)
        while scanner.ahead():
            yield from scanner.array() if scanner.ahead() == "[" else [scanner.record()]


def grouped_json_records(path: Path) -> Iterator[JsonRecord]:
    """The members of an object's arrays, each with its array's key."""
    with open_text(path) as file:
        scanner = _Scanner(path, file)
        while scanner.ahead():
            scanner.expect("{")
            while scanner.ahead() != "}":
                key = str(scanner.record().value)
                scanner.expect(":")
                if scanner.ahead() == "[":
                    yield from (record._replace(group=key) for record in scanner.array())
                else:
                    scanner.record()  # Such as a version.
            scanner.expect("}")


class _Scanner:
    """Keeps the longest allowed record's worth of text in view, so that a failure is final."""

    def __init__(self, path: Path, file: TextIO) -> None:
        self._path, self._file = path, file
        self._text, self._at, self._line, self._ended = "", 0, 1, False

    def ahead(self) -> str:
        """The next character that matters, or nothing at the end."""
        while True:
            self._move_to(_GAP.match(self._text, self._at).end())  # type: ignore[union-attr]
            if self._ended or len(self._text) - self._at > MAX_RECORD_LENGTH:
                return self._text[self._at : self._at + 1]
            more = self._file.read(2 * MAX_RECORD_LENGTH)
            self._text, self._at, self._ended = self._text[self._at :] + more, 0, not more
            check_text(self._path, self._line, self._text)

    def expect(self, mark: str) -> None:
        if self.ahead() != mark:
            raise self._broken(f"Expecting '{mark}'", self._at)
        self._at += 1

    def array(self) -> Iterator[JsonRecord]:
        self.expect("[")
        while self.ahead() != "]":
            yield self.record()
        self.expect("]")

    def record(self) -> JsonRecord:
        start, line = self._at, self._line
        try:
            value, end = _DECODER.raw_decode(self._text, start)
        except json.JSONDecodeError as error:
            cut_off = error.msg.startswith("Unterminated") or error.pos - start > MAX_RECORD_LENGTH
            if self._ended or not cut_off:
                raise self._broken(error.msg, error.pos) from error
            end = len(self._text)
        except (RecursionError, ValueError) as error:
            raise self._broken("Nested too deeply, or too long a number", start) from error
        if end - start > MAX_RECORD_LENGTH:
            cause = f"a record may have at most {MAX_RECORD_LENGTH:,} characters."
            raise InputError(at_line(self._path, line, cause))
        self._move_to(end)
        return JsonRecord(line, self._text[start:end], value)

    def _move_to(self, position: int) -> None:
        self._line += self._text.count("\n", self._at, position)
        self._at = position

    def _broken(self, why: str, position: int) -> InputError:
        self._move_to(position)
        near = " ".join(self._text[max(position - 30, 0) : position + 30].split())
        cause = f"the JSON is broken or cut short near “{near}” ({why.removesuffix(' at')})."
        return InputError(at_line(self._path, self._line, printable(cause)))
