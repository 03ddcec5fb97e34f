"""From a text file's lines to the stretches of text that no sentence runs out of."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby, islice, pairwise
from pathlib import Path
from typing import NamedTuple

from modeling.corpus.tokens import UNSPACED
from modeling.errors import InputError, at_line
from modeling.textfiles import json_object, printable, read_lines

MAX_LINE_LENGTH = 200_000_000  # A whole corpus may be one line.
WIDEST_WRAP = 200
_LINES_TO_JUDGE_A_FILE = 2_000

_STOP = r"""[.!?。\uff01\uff1f…।؟]["'”’»)\]」』]*(?:\[\d+])*"""
_ENDS_WITH_STOP = re.compile(rf"{_STOP}$")
_HAS_STOP = re.compile(rf"{_STOP}(?:$|[ {UNSPACED}])")
_BREAK_WITHOUT_SPACE = re.compile(rf"(?<=[{UNSPACED}])\n(?=[{UNSPACED}])|(?<=\w-)\n")


class Paragraph(NamedTuple):
    line: int
    text: str


def tidy(text: str) -> str:
    """Names and text both pass through here, so that they spell alike what looks alike."""
    return unicodedata.normalize("NFC", " ".join(printable(text).split()))


def read_paragraphs(path: Path, *, wrapped: bool) -> Iterator[Paragraph]:
    if not wrapped:
        yield from (line for line in _lines(path) if line.text)
        return
    for filled, run in groupby(_lines(path), key=lambda line: bool(line.text)):
        if filled:
            lines = list(run)
            joined = _BREAK_WITHOUT_SPACE.sub("", "\n".join(line.text for line in lines))
            yield Paragraph(lines[0].line, joined.replace("\n", " "))


def first_lines(path: Path) -> list[str]:
    """With the blank ones. Of a very long line, its start is enough to judge by."""
    return [line.text[: 10 * WIDEST_WRAP] for line in islice(_lines(path), _LINES_TO_JUDGE_A_FILE)]


def are_wrapped(lines: list[str]) -> bool:
    """The text has full stops, yet most lines run on without one when they reach a margin."""
    lengths = sorted(len(line) for line in lines if line)
    margin = lengths[len(lengths) * 9 // 10] if lengths else 0
    continued = [line for line, following in pairwise(lines) if line and following]
    run_on = sum(2 * len(line) > margin and not _ENDS_WITH_STOP.search(line) for line in continued)
    return (
        margin <= WIDEST_WRAP
        and 2 * run_on > len(continued)
        and any(map(_ENDS_WITH_STOP.search, lines))
        and 10 * sum(bool(_HAS_STOP.search(line)) for line in lines) >= len(lengths)
    )


def are_lower_cased(lines: list[str]) -> bool:
    # Not all, since lower-cased corpora keep marks such as -LRB-.
    return 4 * sum(map(str.islower, lines)) > 3 * sum(map(bool, lines))


def _lines(path: Path) -> Iterator[Paragraph]:
    """A JSON line stands for the lines of its “text”, as dumps of documents have it."""
    for number, line in enumerate(read_lines(path, MAX_LINE_LENGTH), 1):
        if not line.startswith("{") or (document := json_object(line)) is None:
            yield Paragraph(number, tidy(line))
        elif isinstance(text := document.get("text"), str):
            yield from (Paragraph(number, tidy(each)) for each in [*text.split("\n"), ""])
        else:
            raise InputError(at_line(path, number, "a JSON line needs the key “text”."))
