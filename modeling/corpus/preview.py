"""What an import would make of the first rows of its files."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from modeling.arrays import Strings
from modeling.corpus.formats import table
from modeling.corpus.label_maps import read_label_map
from modeling.corpus.labels import find_na_labels
from modeling.corpus.rows import Inventory, Rows
from modeling.corpus.skipped import SkippedRow
from modeling.corpus.split import Sentence
from modeling.corpus.store import SPLITS
from modeling.corpus.word_vectors import vector_size
from modeling.errors import InputError
from modeling.headers import header_of

ROWS_READ, ROWS_SHOWN, LABELS_SHOWN = 2_000, 5, 60


class Example(NamedTuple):
    sentence: Sentence
    labels: list[str]


class FilePreview(NamedTuple):
    role: str
    name: str
    format: str
    usable: int
    examples: list[Example]
    mentions: dict[str, int]
    skipped: list[SkippedRow]
    problem: str


@dataclass
class Preview:
    files: list[FilePreview] = field(default_factory=list)
    labels: Counter[str] = field(default_factory=Counter)
    na_labels: list[str] = field(default_factory=list)
    vector_size: int = 0
    problem: str = ""  # One that is no single sentence file's.

    @property
    def commonest_labels(self) -> list[tuple[str, int]]:
        return self.labels.most_common(LABELS_SHOWN)

    @property
    def problems(self) -> list[str]:
        return list(filter(None, [*(each.problem for each in self.files), self.problem]))


def preview(paths: Mapping[str, Path], na: str | None, columns: Mapping[str, str]) -> Preview:
    """`paths` is keyed as the arguments of `read_corpus` are."""
    seen, whole = Preview(), True
    try:
        for role in filter(paths.__contains__, SPLITS):
            label_map = read_label_map(paths["labels"]) if "labels" in paths else None
            rows = Rows(Inventory(label_map), labelled=role != "unlabeled")
            seen.files.append(_preview_file(role, paths[role], rows, columns))
            seen.labels.update({label: len(its) for label, its in rows.rows_by_label.items()})
            whole &= len(rows) + len(rows.skipped) < ROWS_READ
        if "vectors" in paths:
            seen.vector_size = vector_size(paths["vectors"])
        if not seen.problems:
            # Further down, a file may yet have the label that the user gave.
            seen.na_labels = [na] if na and not whole else find_na_labels(seen.labels, na)
    except InputError as error:
        seen.problem = str(error)
    return seen


def choosable_columns(paths: Mapping[str, Path]) -> list[str]:
    """The first row of the first sentence file that is a table, or might be one."""
    for role in filter(paths.__contains__, SPLITS):
        with suppress(InputError):
            if _format_of(paths[role]) in (table.TITLE, None):
                return header_of(paths[role])
    return []


def _format_of(path: Path) -> str | None:
    rows = Rows(Inventory(), labelled=False)
    with suppress(InputError):
        rows.read(path, limit=ROWS_SHOWN**2)
        return rows.format
    return rows.format if "JSON" in rows.format else None


def _preview_file(role: str, path: Path, rows: Rows, columns: Mapping[str, str]) -> FilePreview:
    problem = ""
    try:
        rows.read(path, columns, limit=ROWS_READ)
    except InputError as error:
        problem = str(error)
    texts = Strings(np.asarray(rows.text), np.asarray(rows.text_offsets))
    spans = np.asarray(rows.character_spans).reshape(-1, 2, 2)[:ROWS_SHOWN].tolist()
    examples = [
        Example(
            Sentence(text=texts[row], head=head, tail=tail),
            [label for label, its in rows.rows_by_label.items() if row in islice(its, ROWS_SHOWN)],
        )
        for row, (head, tail) in enumerate(spans)
    ]
    mentions = {way.value: count for way, count in rows.found.most_common()}
    return FilePreview(
        role, path.name, rows.format, len(rows), examples, mentions, rows.skipped, problem
    )
