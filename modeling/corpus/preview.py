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
from modeling.corpus.formats import open_reader, table
from modeling.corpus.formats.json_layouts import choosable_keys
from modeling.corpus.label_maps import read_label_map
from modeling.corpus.labels import find_na_labels
from modeling.corpus.rows import Inventory, Rows
from modeling.corpus.skipped import SkippedRow
from modeling.corpus.split import Sentence
from modeling.corpus.store import SPLITS
from modeling.corpus.word_vectors import vector_size
from modeling.errors import InputError
from modeling.headers import header_of
from modeling.worksheets import is_workbook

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

    @property
    def is_whole(self) -> bool:
        return self.usable + len(self.skipped) < ROWS_READ


class ColumnChoices(NamedTuple):
    titles: list[str]
    width: int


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
        """Those that stop the import. The rest of a long file may outweigh a poor start."""
        certain = [each.problem for each in self.files if each.is_whole or not each.usable]
        return list(filter(None, [*certain, self.problem]))

    @property
    def is_whole(self) -> bool:
        return all(each.is_whole for each in self.files)


def preview(paths: Mapping[str, Path], na: str | None, columns: Mapping[str, str]) -> Preview:
    """`paths` is keyed as the arguments of `read_corpus` are."""
    seen = Preview()
    try:
        for role in filter(paths.__contains__, SPLITS):
            label_map = read_label_map(paths["labels"]) if "labels" in paths else None
            rows = Rows(Inventory(label_map), labelled=role != "unlabeled")
            seen.files.append(_preview_file(role, paths[role], rows, columns))
            seen.labels.update({label: len(its) for label, its in rows.rows_by_label.items()})
        if "vectors" in paths:
            seen.vector_size = vector_size(paths["vectors"])
        if not seen.problems:
            # Further down, a file may yet have the label that the user gave.
            na = rows.inventory.label(na)
            seen.na_labels = [na] if na and not seen.is_whole else find_na_labels(seen.labels, na)
    except InputError as error:
        seen.problem = str(error)
    return seen


def choosable_columns(paths: Mapping[str, Path]) -> ColumnChoices:
    """Of all the sentence files that are tables, or might be."""
    titles, width = [], 0
    for role in filter(paths.__contains__, SPLITS):
        with suppress(InputError):
            its = _columns_of(paths[role])
            titles += its.titles
            width = max(width, its.width)
    return ColumnChoices(list(dict.fromkeys(filter(None, titles))), width)


def _columns_of(path: Path) -> ColumnChoices:
    if not is_workbook(path) and (keys := choosable_keys(path)) is not None:
        return ColumnChoices(keys, 0)
    header, file_format = header_of(path), table.TITLE
    with suppress(InputError):
        file_format = open_reader(path, {}).format
    return ColumnChoices(header if file_format == table.TITLE else [], len(header))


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
