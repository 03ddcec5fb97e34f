"""Reading users' text files line by line."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from stat import S_ISREG
from typing import Any

from modeling.errors import InputError, at_line

MAX_LINE_LENGTH = 1_000_000

_NOT_TEXT = re.compile(r"[\udc80-\udcff]")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_SURROGATES = re.compile(r"[\ud800-\udfff]")


def read_lines(path: Path, max_length: int = MAX_LINE_LENGTH) -> Iterator[str]:
    """Every line of a UTF-8 file, with its line end."""
    try:
        if not S_ISREG(path.stat().st_mode):
            # Readers look at the first lines and then start again, which a pipe cannot do.
            raise InputError(f"{path} is a folder or a pipe. Give a file.")
        with path.open(encoding="utf-8", errors="surrogateescape") as file:
            for number, line in enumerate(iter(lambda: file.readline(max_length + 1), ""), 1):
                if not line.isascii() and _NOT_TEXT.search(line):
                    cause = "this is not UTF-8 text. Save the file as UTF-8."
                    raise InputError(at_line(path, number, cause))
                if len(line) > max_length:
                    cause = f"a line may have at most {max_length:,} characters."
                    raise InputError(at_line(path, number, cause))
                yield line.removeprefix("\ufeff")  # Joined files have one mark each.
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def filled_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            yield number, line.rstrip("\n")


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
