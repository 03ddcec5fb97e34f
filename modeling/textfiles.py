"""Reading users' text files line by line."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from modeling.errors import InputError, at_line
from modeling.unpacking import open_unpacked

MAX_LINE_LENGTH = 1_000_000

_OPENING_LENGTH, _LINES_TO_SAMPLE = 4096, 50
_SAVE_AS_UTF_8 = "this is not UTF-8 text. Save the file as UTF-8."
_NOT_TEXT = re.compile(r"[\udc80-\udcff]")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_SURROGATES = re.compile(r"[\ud800-\udfff]")


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """UTF-8, or UTF-16 as Windows saves it. Pass what is read to `check_text`."""
    with open_unpacked(path) as file:
        try:
            yield TextIOWrapper(file, json.detect_encoding(file.peek()), "surrogateescape")
        except UnicodeDecodeError as error:
            raise InputError(f"{path.name}: {_SAVE_AS_UTF_8}") from error


def check_text(path: Path, first_line: int, text: str) -> None:
    if not text.isascii() and (found := _NOT_TEXT.search(text)):
        line = first_line + text.count("\n", 0, found.start())
        raise InputError(at_line(path, line, _SAVE_AS_UTF_8))


def read_lines(path: Path, max_length: int = MAX_LINE_LENGTH) -> Iterator[str]:
    """Every line of a text file, with its line end."""
    with open_text(path) as file:
        for number, line in enumerate(iter(partial(file.readline, max_length + 1), ""), 1):
            check_text(path, number, line)
            if len(line) > max_length:
                cause = f"a line may have at most {max_length:,} characters."
                raise InputError(at_line(path, number, cause))
            yield line.removeprefix("\ufeff")  # Joined files have one mark each.


def opening(path: Path) -> str:
    """Enough of the text, from its first word on, to tell what kind of file it is."""
    with open_text(path) as file:
        return file.read(_OPENING_LENGTH).lstrip()


def filled_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            yield number, line.rstrip("\n")


def first_lines(path: Path) -> list[str]:
    return [line for _, line in islice(filled_lines(path), _LINES_TO_SAMPLE)]


def json_object(line: str) -> dict[str, Any] | None:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def printable(text: str) -> str:
    """One line of text that every database and export can hold, with all offsets unchanged."""
    if text.isprintable():
        return text
    return _SURROGATES.sub("\ufffd", _CONTROLS.sub(" ", text))


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.splitlines())).strip()
