"""A corpus file's usable rows, tokenised into flat buffers as they are read."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from math import inf
from pathlib import Path

from modeling.arrays import text_hash
from modeling.corpus.cells import ends_a_sentence
from modeling.corpus.formats import open_reader
from modeling.corpus.label_maps import LabelMap
from modeling.corpus.mentions import Found, locate
from modeling.corpus.records import Reader, Record, SourceRow, Unusable, UnusableRowError
from modeling.corpus.skipped import SkippedRow, describe, mostly_unusable, skipped_row
from modeling.corpus.tokens import Tokenizer
from modeling.errors import InputError
from modeling.unpacking import watching_reads

MAX_SENTENCE_LENGTH = 20_000
_ROWS_TO_JUDGE_A_FILE = 10_000
_LONGEST_TITLE = 30

Pair = tuple[str, str]


class Inventory:
    """The words, entity names and labels of all of a corpus's files."""

    def __init__(self, label_map: LabelMap | None = None) -> None:
        self.tokenizer = Tokenizer()
        self.label_map = label_map
        self.names: dict[str, str] = {}

    def label(self, given: str | None) -> str | None:
        """A label that the user typed, as the rows have it once they are read."""
        return self.label_map.name_of(given) if given and self.label_map else given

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
        self._header_labels: set[str] = set()  # Of leading rows that look like a header.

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

    def read(
        self,
        path: Path,
        columns: Mapping[str, str] | None = None,
        *,
        limit: float = inf,
        on_share: Callable[[float], None] = lambda share: None,
    ) -> None:
        """The whole file, or its first `limit` rows."""
        reader = open_reader(path, columns or {})
        self.format = reader.format
        with watching_reads(on_share):
            for row in reader.rows:
                self._read_row(path, reader, row)
                usable, skipped = len(self.pair), len(self.skipped)
                if skipped > _ROWS_TO_JUDGE_A_FILE + usable or usable + skipped >= limit:
                    break
        for label in self._header_labels.difference(self.rows_by_label):
            if len(self.pairs_by_label.get(label, ())) == 1:
                del self.pairs_by_label[label]
        if len(self.skipped) > len(self):
            raise mostly_unusable(path, self.format, self.skipped, len(self))
        if not len(self):
            raise InputError(f"{path.name} has no rows of data.")
        if 2 * (self.found[Found.BESIDE_NAME] + self.found[Found.MOVED]) > len(self):
            raise InputError(
                f"{path.name}: in most rows the offsets miss the entities' names. They must count "
                "characters of “text”, or tokens of “token”, from 0."
            )
        if self.inventory.label_map:
            self.inventory.label_map.refuse_unknown(path)

    def add(self, record: Record) -> None:
        """Raises UnusableRowError. The record's strings must be `printable`."""
        pair = record.head.id, record.tail.id
        labels: Iterable[str] = record.labels if self.labelled else ()
        if self.labelled and not labels:
            raise UnusableRowError(
                "no relation label (no such column, or a blank, as pandas saves “NA”)"
            )
        for label in labels:
            self.pairs_by_label[label].add(pair)
        if len(record.text) > MAX_SENTENCE_LENGTH:
            raise UnusableRowError(f"a sentence of over {MAX_SENTENCE_LENGTH:,} characters")
        head, tail, found = locate(record)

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
        self.token_spans.extend(self.inventory.tokenizer.add(self.tokens, record.text, head, tail))
        self.token_offsets.append(len(self.tokens))

    def _read_row(self, path: Path, reader: Reader, row: SourceRow) -> None:
        try:
            records = list(reader.parse(row.data))
        except UnusableRowError as error:
            records = [Unusable(str(error), row.content)]
        for record in records:
            if isinstance(record, Unusable):
                self.skipped.append(skipped_row(path, row.line, *record))
                continue
            if self.labelled and (label_map := self.inventory.label_map):
                record = record._replace(labels=label_map.translate(record.labels, row.line))
            try:
                self.add(record)
            except UnusableRowError as error:
                self.skipped.append(skipped_row(path, row.line, str(error), describe(record)))
                if not self.pair and _is_title(record.text):
                    self._header_labels.update(record.labels)


def _is_title(text: str) -> bool:
    return len(text) <= _LONGEST_TITLE and not ends_a_sentence(text)
