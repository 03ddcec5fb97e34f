"""The rows that an import could not use."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from modeling.corpus.records import Record
from modeling.errors import InputError, at_line
from modeling.textfiles import printable

MAX_CONTENT_LENGTH = 1_000


class SkippedRow(NamedTuple):
    file: str
    line: int
    reason: str
    content: str  # The line alone would not find a record of a JSON array that is one long line.


def skipped_row(path: Path, line: int, reason: str, content: str) -> SkippedRow:
    return SkippedRow(path.name, line, reason, printable(content[:MAX_CONTENT_LENGTH]))


def describe(record: Record) -> str:
    return " | ".join([record.head.name, *record.labels, record.tail.name, record.text])


def mostly_unusable(
    path: Path, file_format: str, skipped: Sequence[SkippedRow], usable: int
) -> InputError:
    [(reason, _)] = Counter(row.reason for row in skipped).most_common(1)
    line = next(row.line for row in skipped if row.reason == reason)
    share = f"{len(skipped):,} of {len(skipped) + usable:,} rows"
    cause = f"{reason}. {share} are unusable as {file_format}, so the file is refused."
    return InputError(at_line(path, line, cause))
