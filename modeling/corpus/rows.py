"""A corpus file's usable rows, tokenised into flat buffers as they are read."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path
from typing import NamedTuple

from modeling.arrays import text_hash
from modeling.corpus.formats import detect_format
from modeling.corpus.mentions import Found, locate
from modeling.corpus.records import Record, UnusableRowError
from modeling.corpus.tokens import tokenize
from modeling.errors import InputError, at_line
from modeling.textfiles import filled_lines

MAX_SENTENCE_LENGTH = 20_000
_ROWS_TO_JUDGE_A_FILE = 10_000

Pair = tuple[str, str]


class SkippedRow(NamedTuple):
    file: str
    line: int
    reason: str


class Inventory:
    """The words and entity names of all of a corpus's files."""

    def __init__(self) -> None:
        self.words: dict[str, int] = defaultdict(count().__next__)
        self.names: dict[str, str] = {}

    def add_name(self, entity_id: str, name: str) -> None:
        # The least of an entity's names, so that the order of rows does not matter.
        self.names[entity_id] = min(name, self.names.get(entity_id, name))


class Rows:
    """The usable rows of one split, in file order and with repeats."""

    def __init__(self, inventory: Inventory, *, labelled: bool) -> None:
        self.inventory = inventory
        self.labelled = labelled
        self.format = ""
        self.skipped: list[SkippedRow] = []
        self.found: Counter[Found] = Counter()
        self.pair_numbers: dict[Pair, int] = defaultdict(count().__next__)
        # Also from rows that are then skipped: a fact counts whether or not its sentence does.
        self.pairs_by_label: dict[str, set[Pair]] = defaultdict(set)
        self.rows_by_label: dict[str, array[int]] = defaultdict(lambda: array("q"))

        self.pair = array("q")
        self.text_hash = array("Q")
        self.text = bytearray()
        self.text_offsets = array("q", [0])
        self.character_spans = array("i")
        self.tokens = array("i")
        self.token_offsets = array("q", [0])
        self.token_spans = array("i")

    def __len__(self) -> int:
        return len(self.pair)

    def read(self, path: Path, columns: Mapping[str, str] | None = None) -> None:
        file_format = detect_format(path)
        self.format = file_format.title
        for number, line in filled_lines(path):
            try:
                if record := file_format.parse(line):
                    self.add(record)
            except UnusableRowError as error:
                self.skipped.append(SkippedRow(path.name, number, str(error)))
                if len(self.skipped) > _ROWS_TO_JUDGE_A_FILE + len(self):
                    break
        if len(self.skipped) > len(self):
            raise self._mostly_unusable(path)
        if not len(self):
            raise InputError(f"{path.name} has no rows of data.")
        if 2 * self.found[Found.BESIDE_NAME] > len(self):
            raise InputError(
                f"{path.name}: in most rows the offsets miss the entities' names. They must count "
                "characters of “text”, or tokens of “token”, from 0."
            )

    def add(self, record: Record) -> None:
        """Raises UnusableRowError. The record's strings must be `printable`."""
        pair = record.head.id, record.tail.id
        labels: Iterable[str] = record.labels if self.labelled else ()
        if self.labelled and not labels:
            raise UnusableRowError("no relation label")
        for label in labels:
            self.pairs_by_label[label].add(pair)
        if len(record.text) > MAX_SENTENCE_LENGTH:
            raise UnusableRowError(f"a sentence of over {MAX_SENTENCE_LENGTH:,} characters")
        head, tail, found = locate(record)
        tokens, token_spans = tokenize(record.text, head, tail)

        self.found[found] += 1
        for entity in record.head, record.tail:
            self.inventory.add_name(entity.id, entity.name)
        for label in labels:
            self.rows_by_label[label].append(len(self))
        self.pair.append(self.pair_numbers[pair])
        self.text_hash.append(text_hash(record.text))
        self.text += record.text.encode()
        self.text_offsets.append(len(self.text))
        self.character_spans.extend(head + tail)
        self.tokens.extend(map(self.inventory.words.__getitem__, tokens))
        self.token_offsets.append(len(self.tokens))
        self.token_spans.extend(token_spans)

    def _mostly_unusable(self, path: Path) -> InputError:
        [(reason, _)] = Counter(row.reason for row in self.skipped).most_common(1)
        line = next(row.line for row in self.skipped if row.reason == reason)
        share = f"{len(self.skipped):,} of {len(self.skipped) + len(self):,} rows"
        cause = f"{reason}. {share} are unusable as {self.format}, so the file is refused."
        return InputError(at_line(path, line, cause))
