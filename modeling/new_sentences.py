"""Sentences to be scored, from a file or from memory, gathered into bags. Labels are ignored."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from modeling.corpus import Corpus
from modeling.corpus.formats.flat import Keys
from modeling.corpus.formats.markup import is_marked
from modeling.corpus.importing import assemble
from modeling.corpus.mentions import Found
from modeling.corpus.records import Record, UnusableRowError
from modeling.corpus.rows import Inventory, Rows
from modeling.corpus.skipped import SkippedRow, skipped_row
from modeling.errors import InputError

# Text with <e1> and <e2> marks; (text, head, tail); or those three by name, with ids if need be.
NewSentence = str | tuple[str, str, str] | Mapping[str, str]

_AS_A_TABLES_ROW = Keys({})
_DOUBTFUL = Found.BESIDE_NAME, Found.MOVED, Found.NEAREST, Found.INSIDE_WORD, Found.SHORTENED


class NewBags(NamedTuple):
    corpus: Corpus  # They are its test split.
    skipped: list[SkippedRow]  # Without a file, a line is a place in the list, from 1.
    guesses: dict[str, int]  # The rows whose entities were placed in a doubtful way, by that way.


def read_bags(path: Path, columns: Mapping[str, str] | None = None) -> NewBags:
    rows = Rows(Inventory(), labelled=False)
    rows.read(path, columns)
    return _bags(rows)


def gather_bags(sentences: NewSentence | Iterable[NewSentence]) -> NewBags:
    """Blank ones are passed over, as in a file."""
    match sentences:
        case str() | Mapping():
            sentences = [sentences]
        case tuple([str(text), str(head), str(tail)]) if not is_marked(head + tail):
            sentences = [(text, head, tail)]
    rows = Rows(Inventory(), labelled=False)
    for line, sentence in enumerate(sentences, 1):
        try:
            for record in _records(sentence):
                rows.add(record)
        except UnusableRowError as error:
            rows.skipped.append(skipped_row(Path(), line, str(error), str(sentence)))
    if not len(rows):
        cause = "".join(f" Line {row.line}: {row.reason}." for row in rows.skipped[:1])
        raise InputError(f"There is no sentence that can be scored.{cause}")
    return _bags(rows)


def _bags(rows: Rows) -> NewBags:
    guesses = {way.value: rows.found[way] for way in _DOUBTFUL if rows.found[way]}
    return NewBags(assemble({"test": rows}).corpus, rows.skipped, guesses)


def _records(sentence: object) -> Iterable[Record]:
    match sentence:
        case str():
            return _records({"text": sentence})
        case [text, head, tail]:
            return _records({"text": text, "head": head, "tail": tail})
        case {"text": str(text), **entities}:
            if not text.strip():
                return ()
            if not (is_marked(text) or (entities.get("head") and entities.get("tail"))):
                raise UnusableRowError("give a head and a tail, or mark them with <e1> and <e2>")
            named = {str(key): value for key, value in entities.items()}
            return _AS_A_TABLES_ROW.parse(named | {"text": text})
    raise UnusableRowError("neither a text, nor a text with its head and tail")
