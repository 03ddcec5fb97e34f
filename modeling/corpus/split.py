"""One split of a corpus: entity pairs, their distinct sentences and their distant labels."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Self, TypedDict

import numpy as np

from modeling.arrays import (
    Array,
    ArrayFolder,
    Strings,
    members_of,
    offsets_of,
    take_rows,
    text_hash,
)

NA = 0  # The index of "no relation" in every list of relations.
MIN_DEV_FACTS = 5  # With fewer, choosing an epoch by them is a lottery.


class Sentence(TypedDict):
    """A sentence as people see it, with the character spans of its two mentions."""

    text: str
    head: list[int]
    tail: list[int]


@dataclass(frozen=True)
class Split:
    """Pairs and sentences are ordered by their content, so file order decides nothing.

    Shapes: P pairs, S sentences, T tokens. Spans are head start, head end, tail start, tail end.
    """

    pairs: Array  # [P, 2] head and tail, as indices of the corpus's entities
    pair_hashes: Array  # [P] 64 bits of the two entity ids
    described: Array  # [P] either entity has a description
    linked: Array  # [P] either entity's description names the other
    bag_offsets: Array  # [P + 1] each pair's range of sentences
    texts: Strings  # [S]
    character_spans: Array  # [S, 4]
    tokens: Array  # [T] indices of the corpus's words
    token_offsets: Array  # [S + 1] each sentence's range of tokens
    token_spans: Array  # [S, 4]
    labels: Array  # [_, 2] distinct (sentence, relation), sorted, NA included
    facts: Array  # [_, 2] distinct (pair, relation) without NA, sorted, skipped rows included

    @property
    def pair_count(self) -> int:
        return len(self.pairs)

    @property
    def sentence_count(self) -> int:
        return len(self.texts)

    @property
    def bag_sizes(self) -> Array:
        return np.diff(self.bag_offsets)

    @property
    def positive(self) -> Array:
        """[P] The pair has a fact."""
        return np.isin(np.arange(self.pair_count), self.facts[:, 0])

    @property
    def suspect(self) -> Array:
        """[P] An NA pair that the description filter does not trust as a negative."""
        suspect: Array = self.linked & ~self.positive
        return suspect

    def bag(self, pair: int) -> range:
        return range(self.bag_offsets[pair], self.bag_offsets[pair + 1])

    def pairs_of(self, sentences: Array) -> Array:
        return np.searchsorted(self.bag_offsets, sentences, side="right") - 1

    def find(self, ids: Iterable[tuple[str, str]]) -> Array:
        """The index of the pair with each head id and tail id, or -1 where the split has none."""
        wanted = hashes_of_pairs(ids)
        present = np.flatnonzero(np.isin(self.pair_hashes, wanted))
        indices = dict(zip(self.pair_hashes[present].tolist(), present.tolist(), strict=True))
        return np.array([indices.get(each, -1) for each in wanted.tolist()], dtype=np.int64)

    def take(self, pairs: Array) -> Self:
        """A copy that holds only the pairs with these distinct indices, in this order."""
        sentences = members_of(self.bag_offsets, pairs)
        tokens, token_offsets = take_rows(self.tokens, self.token_offsets, sentences)
        return type(self)(
            pairs=self.pairs[pairs],
            pair_hashes=self.pair_hashes[pairs],
            described=self.described[pairs],
            linked=self.linked[pairs],
            bag_offsets=offsets_of(self.bag_sizes[pairs]),
            texts=self.texts.take(sentences),
            character_spans=self.character_spans[sentences],
            tokens=tokens,
            token_offsets=token_offsets,
            token_spans=self.token_spans[sentences],
            labels=_renumbered(self.labels, sentences, self.sentence_count),
            facts=_renumbered(self.facts, pairs, self.pair_count),
        )

    def with_words(self, new_numbers: Array) -> Self:
        """A copy for another vocabulary, in which word `n` is `new_numbers[n]`."""
        return replace(self, tokens=new_numbers.astype(np.int32)[self.tokens])

    def sentence(self, index: int) -> Sentence:
        spans = self.character_spans[index].tolist()
        return Sentence(text=self.texts[index], head=spans[:2], tail=spans[2:])

    def save(self, path: Path) -> None:
        ArrayFolder(path).write(vars(self))

    @classmethod
    def open(cls, path: Path) -> Self:
        folder = ArrayFolder(path)
        arrays = {f.name: folder.array(f.name) for f in fields(cls) if f.type is not Strings}
        return cls(texts=folder.strings("texts"), **arrays)


def hashes_of_pairs(ids: Iterable[tuple[str, str]]) -> Array:
    return np.array([text_hash("\t".join(pair)) for pair in ids], dtype=np.uint64)


def distinct_labels(owners: Array, relations: Array) -> Array:
    """Sorted distinct (owner, relation) rows, without those whose owner is negative."""
    keys = np.unique(label_keys(owners, relations)[owners >= 0])
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF]).astype(np.int32)


def label_keys(owners: Array, relations: Array) -> Array:
    """One integer for each (owner, relation), for set operations."""
    keys: Array = owners.astype(np.int64) << 32 | relations
    return keys


def is_among(labels: Array, others: Array) -> Array:
    """Whether each (owner, relation) row is one of the others."""
    return np.isin(label_keys(*labels.T), label_keys(*others.T))


def _renumbered(labels: Array, kept: Array, count: int) -> Array:
    new_index = np.full(count, -1)
    new_index[kept] = np.arange(len(kept))
    return distinct_labels(new_index[labels[:, 0]], labels[:, 1])
