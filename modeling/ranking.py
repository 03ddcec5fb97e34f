"""A run's candidate facts in one list, best first."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from modeling.arrays import Array, ArrayFolder, sorted_order, text_hash
from modeling.corpus import Split
from modeling.corpus.split import label_keys

FORMAT_VERSION = 1


class Place(NamedTuple):
    rank: int
    score: float


@dataclass(frozen=True)
class Ranking:
    relation_names: list[str]  # The corpus's relations, then any that only this run knows.
    pairs: Array
    relations: Array
    scores: Array

    @classmethod
    def from_scores(cls, split: Split, relation_names: Sequence[str], log_probs: Array) -> Self:
        """Every pair × every non-NA column of `log_probs`, scored by probability."""
        pair_count, columns = log_probs.shape
        pairs = np.repeat(np.arange(pair_count, dtype=np.int32), columns - 1)
        relations = np.tile(np.arange(1, columns, dtype=np.int32), pair_count)
        flat = log_probs[:, 1:].ravel()
        unranked = cls(list(relation_names), pairs, relations, np.exp(flat, dtype=np.float64))
        return unranked.ordered_by(split, -flat)

    def ordered_by(self, split: Split, *keys: Array) -> Self:
        """By rising keys. A hash of the triple breaks ties, so input order decides nothing."""
        relation_hashes = np.array([text_hash(name) for name in self.relation_names], np.uint64)
        triple_hashes = _mixed(split.pair_hashes[self.pairs] ^ relation_hashes[self.relations])
        return self.take(sorted_order(*keys, triple_hashes))

    def __len__(self) -> int:
        return len(self.pairs)

    def take(self, which: Array | slice) -> Self:
        return type(self)(
            self.relation_names, self.pairs[which], self.relations[which], self.scores[which]
        )

    def among(self, facts: Array) -> Array:
        """Whether each candidate is one of these (pair, relation) facts."""
        found = np.isin(self.pairs, facts[:, 0])  # Quick, and it leaves few candidates.
        keys = label_keys(self.pairs[found], self.relations[found])
        found[found] = np.isin(keys, label_keys(*facts.T))
        return found

    def of_pair(self, pair: int) -> dict[str, Place]:
        """The pair's candidates by relation, best first."""
        places = np.flatnonzero(self.pairs == pair).tolist()
        return {
            self.relation_names[self.relations[at]]: Place(at + 1, float(self.scores[at]))
            for at in places
        }

    def save(self, path: Path) -> None:
        folder = ArrayFolder(path)
        folder.write({"pairs": self.pairs, "relations": self.relations, "scores": self.scores})
        folder.write_header("ranking", FORMAT_VERSION, relation_names=self.relation_names)

    @classmethod
    def open(cls, path: Path) -> Self:
        folder = ArrayFolder(path)
        names = folder.header("ranking", FORMAT_VERSION)["relation_names"]
        return cls(names, *map(folder.array, ("pairs", "relations", "scores")))


def _mixed(bits: Array) -> Array:
    """Stir the bits, or tied relations would come in nearly the same order for every pair."""
    stirred: Array = (bits ^ bits >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15)
    return stirred
