"""Splits as OpenNRE JSON lines: as they are, filtered by descriptions, or cleaned by a selector."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple, Self

import numpy as np

from modeling.arrays import Array
from modeling.corpus.split import NA, Split
from modeling.corpus.store import SPLITS, Corpus
from modeling.errors import InputError
from modeling.predictions import TrainingDecisions

_ROWS_AT_ONCE = 200

# OpenNRE reads a line with `eval`, to which an escaped emoji is two characters.
_quoted = json.JSONEncoder(ensure_ascii=False).encode


class Part(NamedTuple):
    split: Split
    labels: Array  # [rows, 2] sentence and relation

    def where(self, kept: Array) -> Self:
        return type(self)(self.split, self.labels[kept])

    @property
    def suspect(self) -> Array:
        """[rows]"""
        suspect: Array = np.repeat(self.split.suspect, self.split.bag_sizes)[self.labels[:, 0]]
        return suspect


@dataclass(frozen=True)
class Export:
    """One row for each label of each sentence. Iterating gives the file, piece by piece."""

    corpus: Corpus
    parts: list[Part]
    marks: Mapping[str, str] = field(default_factory=dict)  # Further fields of every row.

    def __len__(self) -> int:
        return sum(len(part.labels) for part in self.parts)

    def __iter__(self) -> Iterator[bytes]:
        for split, labels in self.parts:
            for first in range(0, len(labels), _ROWS_AT_ONCE):
                yield "".join(self._lines(split, labels[first : first + _ROWS_AT_ONCE])).encode()

    @cached_property
    def _relations(self) -> list[str]:
        """OpenNRE takes any label but "NA" for a fact."""
        relations = self.corpus.relations
        return list(map(_quoted, relations if "NA" in relations else ["NA", *relations[1:]]))

    def _lines(self, split: Split, labels: Array) -> Iterator[str]:
        corpus, sentences = self.corpus, labels[:, 0]
        pairs = split.pairs[split.pairs_of(sentences)].tolist()
        spans = split.character_spans[sentences].tolist()
        marks = "".join(f", {_quoted(key)}: {_quoted(text)}" for key, text in self.marks.items())

        @cache
        def named(entity: int) -> tuple[str, str]:
            name = corpus.entity_names[entity]
            return name, f'"id": {_quoted(corpus.entity_ids[entity])}, "name": {_quoted(name)}'

        def described(entity: int, text: str, start: int, end: int) -> str:
            name, fields = named(entity)
            mention = text[start:end]
            alias = "" if mention == name else f', "mention": {_quoted(mention)}'
            return f'{{{fields}, "pos": [{start}, {end}]{alias}}}'

        for (sentence, relation), (head, tail), at in zip(
            labels.tolist(), pairs, spans, strict=True
        ):
            text = split.texts[sentence]
            yield (
                f'{{"text": {_quoted(text)}, "h": {described(head, text, *at[:2])}, '
                f'"t": {described(tail, text, *at[2:])}, '
                f'"relation": {self._relations[relation]}{marks}}}\n'
            )


def export(
    corpus: Corpus, split: str, *, filtered: bool = False, selector: TrainingDecisions | None = None
) -> Export:
    """`filtered` leaves out linked NA pairs. Those of training join the unlabeled split."""
    if filtered and not any(getattr(corpus, name).described.any() for name in SPLITS):
        raise InputError("This corpus has no descriptions to filter by. Import it with some.")
    if selector and split != "train":
        raise InputError(f"A selector cleans the train split only, not the {split} split.")
    part, moved = _whole(getattr(corpus, split)), []
    if filtered and split == "unlabeled":
        train = _whole(corpus.train)
        moved = [train.where(train.suspect)]
    elif filtered:
        part = part.where(~part.suspect)
    if selector:
        kept = part.labels[:, 1] == NA
        kept[~kept] = selector.keeps(part.labels[~kept])
        part = part.where(kept)
    if not (rows := Export(corpus, [part, *moved])):
        raise InputError(f"The {'filtered ' * filtered}{split} split has no sentences.")
    return rows


def _whole(split: Split) -> Part:
    if len(split.labels):
        return Part(split, split.labels)
    sentences = np.arange(split.sentence_count)  # OpenNRE's loader needs a label on every row.
    return Part(split, np.column_stack([sentences, np.full_like(sentences, NA)]))
