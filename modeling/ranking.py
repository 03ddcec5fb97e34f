"""A run's candidate facts in one list, best first."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from modeling.arrays import Array, ArrayFolder, sorted_order, text_hash
from modeling.corpus import Split
from modeling.corpus.split import is_among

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
        # No log-probability is positive, and unsigned floats rise with their bits. Those share one
        # key with half of the tiebreaker, since of millions of float32 scores nearly half are tied.
        surprises = np.abs(log_probs[:, 1:], dtype=np.float32).ravel()
        relation_hashes = _hashes(relation_names[1 : log_probs.shape[1]])
        hashes = _mixed(split.pair_hashes[:, None] ^ relation_hashes).ravel()
        keys = surprises.view(np.uint32).astype(np.uint64) << 32 | hashes >> 32
        order = sorted_order(keys, hashes)
        pairs, columns = (part.astype(np.int32) for part in np.divmod(order, len(relation_hashes)))
        scores = np.exp(-surprises[order], dtype=np.float64)
        return cls(list(relation_names), pairs, columns + 1, scores)

    def ordered_by(self, split: Split, *keys: Array) -> Self:
        """By rising keys. A hash of the triple breaks ties, so input order decides nothing."""
        hashes = split.pair_hashes[self.pairs] ^ _hashes(self.relation_names)[self.relations]
        return self.take(sorted_order(*keys, _mixed(hashes)))

    def __len__(self) -> int:
        return len(self.pairs)

    def take(self, which: Array | slice) -> Self:
        return type(self)(
            self.relation_names, self.pairs[which], self.relations[which], self.scores[which]
        )

    def among(self, facts: Array) -> Array:
        """Whether each candidate is one of these (pair, relation) facts."""
        found = np.isin(self.pairs, facts[:, 0])  # Quick, and it leaves few candidates.
        found[found] = is_among(np.column_stack([self.pairs[found], self.relations[found]]), facts)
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


def _hashes(names: Sequence[str]) -> Array:
    return np.array([text_hash(name) for name in names], np.uint64)


def _mixed(bits: Array) -> Array:
    """Stir the bits, or tied relations would come in nearly the same order for every pair."""
    stirred: Array = (bits ^ bits >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15)
    return stirred
