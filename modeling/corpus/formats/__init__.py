"""The corpus file formats. A new one is a module here and an entry in `FORMATS`."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from modeling.corpus.formats import lin, opennre
from modeling.corpus.records import Record
from modeling.errors import InputError, at_line
from modeling.textfiles import filled_lines

_LINES_TO_SAMPLE = 50


@dataclass(frozen=True)
class Format:
    title: str
    recognises: Callable[[str], bool]
    parse: Callable[[str], Record | None]  # None for a line that is not data, such as a header.


FORMATS = (
    Format("OpenNRE JSON lines", opennre.recognises, opennre.parse),
    Format("Lin's tab format", lin.recognises, lin.parse),
)


def detect_format(path: Path) -> Format:
    sample = list(islice(filled_lines(path), _LINES_TO_SAMPLE))
    if not sample:
        raise InputError(f"{path.name} is empty.")
    for _, line in sample:
        for candidate in FORMATS:
            if candidate.recognises(line):
                return candidate
    cause = (
        "this is neither OpenNRE JSON lines (one JSON object on each line) nor Lin's format "
        "(head id, tail id, head, tail, relation and sentence, separated by tabs)."
    )
    raise InputError(at_line(path, sample[0][0], cause))
