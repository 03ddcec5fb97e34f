"""What the commands that export a study's records share."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import BinaryIO

from annotation.reports.records import Record
from dsre_app.management.base import Outcome, output_file, wrote
from modeling.errors import InputError

Writer = Callable[[BinaryIO, Iterable[Record]], int]


def save_records(
    path: Path, records: Iterable[Record], noun: str, writers: Mapping[str, Writer]
) -> Outcome:
    """The file's ending chooses the writer. Without one, as for a pipe, it gets JSON lines."""
    ending = path.suffix.lower() or ".jsonl"
    if ending not in writers:
        raise InputError(f"{path.name}: {noun} are written as {' or '.join(writers)}.")
    with output_file(path) as file:
        count = writers[ending](file, records)
    return wrote(path, count, noun)
