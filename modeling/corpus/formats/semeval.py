"""SemEval-2010 and KBP37: a numbered, marked sentence, and its label on the next line.

The head is always `e1`, and the direction stays in the label. Turning pairs round instead would
give the answer away, since only a pair with a relation is ever turned.
"""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from modeling.corpus.formats.fields import labels
from modeling.corpus.formats.markup import is_marked, marked
from modeling.corpus.records import Reader, Record, SourceRow
from modeling.textfiles import filled_lines, first_lines

_MOST_LABEL_WORDS = 4
_NUMBERED = re.compile(r'\s*\d+(\t|[\s,;]+(?="))')


def reader(path: Path, columns: Mapping[str, str]) -> Reader | None:
    if any(map(is_marked, first_lines(path))):
        return Reader("SemEval markup", _rows(path), _parse)
    return None


def _rows(path: Path) -> Iterator[SourceRow]:
    row = None
    for number, line in filled_lines(path):
        if line.lstrip().casefold().startswith("comment:"):
            continue
        if row and len(row.data) == 1 and _is_label(line):
            row.data.append(line)
            continue
        if row:
            yield row
        row = SourceRow(number, line, [line])
    if row:
        yield row


def _is_label(line: str) -> bool:
    return (
        len(line.split()) <= _MOST_LABEL_WORDS and "\t" not in line.strip() and not is_marked(line)
    )


def _parse(lines: list[str]) -> Iterator[Record]:
    first, *below = lines
    numbered = _NUMBERED.match(first)
    # The label may also stand beside the sentence, before or after it.
    cells = first[numbered.end() if numbered else 0 :].strip().split("\t")
    places = [place for place, cell in enumerate(cells) if is_marked(cell)] or [0]
    sentence = " ".join(cells[places[0] : places[-1] + 1]).strip()
    if numbered and sentence.startswith('"') and sentence.endswith('"'):
        sentence = sentence[1:-1]
    label = next(filter(str.strip, [*cells[places[-1] + 1 :], *below, *cells[: places[0]]]), "")
    yield marked(sentence)._replace(labels=labels(label))
