"""From a text's lines to the stretches that no sentence runs out of."""

import re
from collections.abc import Iterator
from itertools import groupby, islice, pairwise
from pathlib import Path
from unicodedata import east_asian_width

from modeling.corpus.alignment.texts import Passage, read_text
from modeling.corpus.tokens import UNSPACED

WIDEST_WRAP = 200
_LINES_TO_JUDGE_A_FILE = 2_000
_NEARLY_FULL = 0.85  # Of the margin. Letters differ in width, and editors in care.

_STOP = r"""[.!?。\uff01\uff1f…।؟]["'”’»)\]」』]*(?:\[\d+])*"""
_ENDS_WITH_STOP = re.compile(rf"{_STOP}$")
_HAS_STOP = re.compile(rf"{_STOP}(?:$|[ {UNSPACED}])")
_FIRST_WORD = re.compile(rf".[^ {UNSPACED}]*")
_BREAK_WITHOUT_SPACE = re.compile(rf"(?<=[{UNSPACED}])\n(?=[{UNSPACED}])|(?<=\w-)\n")


def read_paragraphs(path: Path, *, wrapped: bool) -> Iterator[Passage]:
    if not wrapped:
        yield from (line for line in read_text(path) if line.text)
        return
    for filled, run in groupby(read_text(path), key=lambda line: bool(line.text)):
        if filled:
            lines = list(run)
            joined = _BREAK_WITHOUT_SPACE.sub("", "\n".join(line.text for line in lines))
            yield Passage(lines[0].line, joined.replace("\n", " "))


def sample_lines(path: Path) -> list[str]:
    """With the blank ones. Of a very long line, its start is enough to judge by."""
    lines = islice(read_text(path), _LINES_TO_JUDGE_A_FILE)
    return [line.text[: 10 * WIDEST_WRAP] for line in lines]


def are_wrapped(lines: list[str]) -> bool:
    """The text has full stops, yet most lines run on without one when they reach a margin."""
    lengths = sorted(_width(line) for line in lines if line)
    margin = lengths[len(lengths) * 9 // 10] if lengths else 0
    breaks = [(line, following) for line, following in pairwise(lines) if line and following]
    run_on = [
        following
        for line, following in breaks
        if _width(line + _FIRST_WORD.findall(following)[0]) >= _NEARLY_FULL * margin
        and not _ENDS_WITH_STOP.search(line)
    ]
    return (
        margin <= WIDEST_WRAP
        and 2 * len(run_on) > len(breaks)
        and 5 * sum(line[0].isupper() for line in run_on) < 4 * len(run_on)  # Not headlines.
        and any(map(_ENDS_WITH_STOP.search, lines))
        and 10 * sum(bool(_HAS_STOP.search(line)) for line in lines) >= len(lengths)
    )


def _width(line: str) -> int:
    return len(line) + sum(east_asian_width(character) in "WF" for character in line)


def are_lower_cased(lines: list[str]) -> bool:
    # Not all, since lower-cased corpora keep marks such as -LRB-.
    return 4 * sum(map(str.islower, lines)) > 3 * sum(map(bool, lines))
