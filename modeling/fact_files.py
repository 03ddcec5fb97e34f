"""Facts written as a table or as JSON lines, one at a time."""

import json
from collections.abc import Callable, Iterator, Mapping
from itertools import accumulate
from operator import itemgetter
from typing import Any, BinaryIO, Protocol

from modeling.errors import InputError
from modeling.facts import Evidence, Fact
from modeling.tables import write_delimited
from modeling.workbooks import MAX_ROWS, write_workbook

MAX_CELL_LENGTH = 16_000  # Within what a spreadsheet's cell holds, even if all of it is emoji.


class Listed(Protocol):
    """Facts that all have the same fields, `evidence` among them."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Mapping[str, Any]]: ...


def _rows(facts: Listed) -> Iterator[tuple[object, ...]]:
    columns = [name for name in next(iter(facts), Fact.__annotations__) if name != "evidence"]
    yield *columns, "evidence"
    cells = itemgetter(*columns)
    for fact in facts:
        yield *cells(fact), _cell(fact["evidence"])


def _cell(evidence: list[Evidence]) -> str:
    """A sentence on each line, as many as fit."""
    texts = [each["text"] for each in evidence]
    fitting = sum(end <= MAX_CELL_LENGTH for end in accumulate(len(text) + 1 for text in texts))
    return "\n".join(texts[:fitting]) or f"{texts[0][: MAX_CELL_LENGTH - 1]}…"


def _write_workbook(file: BinaryIO, facts: Listed) -> None:
    if len(facts) >= MAX_ROWS:  # At once, and not after writing a million rows.
        raise InputError(f"A worksheet cannot hold {len(facts):,} facts. Write CSV instead.")
    write_workbook(file, {"Facts": _rows(facts)})


def _write_json_lines(file: BinaryIO, facts: Listed) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    file.writelines(f"{encode(fact)}\n".encode() for fact in facts)


WRITERS: dict[str, Callable[[BinaryIO, Listed], None]] = {
    "csv": lambda file, facts: write_delimited(file, _rows(facts), ","),
    "tsv": lambda file, facts: write_delimited(file, _rows(facts), "\t"),
    "xlsx": _write_workbook,
    "jsonl": _write_json_lines,
}
