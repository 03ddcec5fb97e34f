"""SemEval-2010 and KBP37: a numbered, marked sentence, and its label on the next line.

The head is always `e1`, and the direction stays in the label. Turning pairs round instead would
give the answer away, since only a pair with a relation is ever turned.
"""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from modeling.corpus.cells import ends_a_sentence
from modeling.corpus.formats.fields import labels
from modeling.corpus.formats.markup import is_marked, marked
from modeling.corpus.records import Reader, Record, SourceRow, UnusableRowError
from modeling.tables import unquoted
from modeling.textfiles import filled_lines, first_lines

_MOST_LABEL_WORDS = 4
# A comma may also be a sentence's own, as in “1,000 people” and “1990, when”.
_NUMBERED = re.compile(r'\s*\d+(\t|[\s,;]+(?=")|[,;](?!\s|\d{3}\b))')
_COMMA_BEFORE_LABEL = re.compile(r'(?<=[.!?。"])[,;](?=[^\s<]+(?<![.!?。])$)')
_EMPTY_CELLS = " \t,;"


def reader(path: Path, columns: Mapping[str, str]) -> Reader | None:
    """Not for a table in which several cells could be the label."""
    sentences = [_split(line) for line in first_lines(path) if is_marked(line)]
    if 2 * sum(len(beside) < 2 for _, beside in sentences) > len(sentences):
        return Reader("SemEval markup", _rows(path), _parse)
    return None


def _rows(path: Path) -> Iterator[SourceRow]:
    row = None
    for number, line in filled_lines(path):
        cell = unquoted(line.strip(_EMPTY_CELLS))
        if not cell or cell.casefold().startswith("comment:"):
            continue
        if row and len(row.data) == 1 and _is_label(cell):
            row.data.append(cell)
            continue
        if row:
            yield row
        row = SourceRow(number, line, [line])
    if row:
        yield row


def _is_label(cell: str) -> bool:
    is_sentence = len(cell.split()) > _MOST_LABEL_WORDS or ends_a_sentence(cell) or is_marked(cell)
    return not is_sentence and "\t" not in cell


def _split(line: str, *, has_label_below: bool = False) -> tuple[str, list[str]]:
    """The sentence, and the filled cells before and after it but for its number."""
    numbered = _NUMBERED.match(line)
    line = line[numbered.end() if numbered else 0 :].strip()
    cells = (line if has_label_below else _COMMA_BEFORE_LABEL.sub("\t", line)).split("\t")
    places = [place for place, cell in enumerate(cells) if is_marked(cell)] or [0]
    first, last = places[0], places[-1]
    sentence = unquoted(" ".join(cells[first : last + 1]).strip())
    if (numbered or first) and sentence.startswith('"') and sentence.endswith('"'):
        sentence = sentence[1:-1]  # SemEval does not double the quotes inside.
    before, after = (
        [cell for each in part if (cell := unquoted(each.strip(_EMPTY_CELLS)))]
        for part in (cells[:first], cells[last + 1 :])
    )
    has_id = len(before) == 1 and before[0][-1].isdigit()  # Such as “s17”.
    return sentence, after if after and has_id else after + before


def _parse(lines: list[str]) -> Iterator[Record]:
    first, *below = lines
    sentence, beside = _split(first, has_label_below=bool(below))
    record = marked(sentence)
    if len(given := below or beside) > 1:
        raise UnusableRowError("several cells could be the label")
    yield record._replace(labels=labels(given))
