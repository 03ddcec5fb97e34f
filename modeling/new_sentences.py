"""Sentences to be scored, from a file or from memory, gathered into bags. Labels are ignored."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from modeling.corpus import Corpus
from modeling.corpus.formats.flat import Keys
from modeling.corpus.formats.markup import is_marked
from modeling.corpus.importing import assemble
from modeling.corpus.records import Record, UnusableRowError
from modeling.corpus.rows import Inventory, Rows
from modeling.errors import InputError

# Text with <e1> and <e2> marks; (text, head, tail); or those three by name, with ids if need be.
NewSentence = str | tuple[str, str, str] | Mapping[str, str]

_AS_A_TABLES_ROW = Keys({})


class Skipped(NamedTuple):
    line: int  # Of the file, or the place in the list, from 1.
    reason: str

    def __str__(self) -> str:
        return f"Skipped line {self.line}: {self.reason}."


class NewBags(NamedTuple):
    corpus: Corpus  # They are its test split.
    skipped: list[Skipped]


def read_bags(path: Path, columns: Mapping[str, str] | None = None) -> NewBags:
    rows = Rows(Inventory(), labelled=False)
    rows.read(path, columns)
    skipped = [Skipped(row.line, row.reason) for row in rows.skipped]
    return NewBags(assemble({"test": rows}).corpus, skipped)


def gather_bags(sentences: Iterable[NewSentence]) -> NewBags:
    """Blank ones are passed over, as in a file."""
    rows, skipped = Rows(Inventory(), labelled=False), []
    for line, sentence in enumerate(sentences, 1):
        try:
            for record in _records(sentence):
                rows.add(record)
        except UnusableRowError as error:
            skipped.append(Skipped(line, str(error)))
    if not len(rows):
        cause = " Line {}: {}.".format(*skipped[0]) if skipped else ""
        raise InputError(f"There is no sentence that can be scored.{cause}")
    return NewBags(assemble({"test": rows}).corpus, skipped)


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
