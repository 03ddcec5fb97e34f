"""Facts written as a table or as JSON lines, one at a time."""

import json
from collections.abc import Callable, Iterator
from itertools import accumulate
from operator import itemgetter
from typing import BinaryIO

from modeling.errors import InputError
from modeling.facts import Evidence, Fact, Facts
from modeling.tables import write_delimited
from modeling.workbooks import MAX_ROWS, write_workbook

MAX_CELL_LENGTH = 16_000  # Within what a spreadsheet's cell holds, even if all of it is emoji.
_COLUMNS = [name for name in Fact.__annotations__ if name != "evidence"]


def _rows(facts: Facts) -> Iterator[tuple[object, ...]]:
    yield *_COLUMNS, "evidence"
    cells = itemgetter(*_COLUMNS)
    for fact in facts:
        yield *cells(fact), _cell(fact["evidence"])


def _cell(evidence: list[Evidence]) -> str:
    """A sentence on each line, as many as fit."""
    texts = [each["text"] for each in evidence]
    fitting = sum(end <= MAX_CELL_LENGTH for end in accumulate(len(text) + 1 for text in texts))
    return "\n".join(texts[:fitting]) or f"{texts[0][: MAX_CELL_LENGTH - 1]}…"


def _write_workbook(file: BinaryIO, facts: Facts) -> None:
    if len(facts) >= MAX_ROWS:  # At once, and not after writing a million rows.
        raise InputError(f"A worksheet cannot hold {len(facts):,} facts. Write CSV instead.")
    write_workbook(file, {"Facts": _rows(facts)})


def _write_json_lines(file: BinaryIO, facts: Facts) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    file.writelines(f"{encode(fact)}\n".encode() for fact in facts)


WRITERS: dict[str, Callable[[BinaryIO, Facts], None]] = {
    "csv": lambda file, facts: write_delimited(file, _rows(facts), ","),
    "tsv": lambda file, facts: write_delimited(file, _rows(facts), "\t"),
    "xlsx": _write_workbook,
    "jsonl": _write_json_lines,
}
