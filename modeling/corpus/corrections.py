"""Verdicts on whole bags, and what they make of a split's distant labels."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Self

import numpy as np

from modeling.arrays import Array, ArrayFolder, members_of
from modeling.corpus.split import NA, Split, distinct_labels, is_among

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Corrections:
    """Verdicts on the pairs of one split, at most one for each (pair, relation)."""

    facts: Array  # [V, 2] (pair, relation), none of them NA
    stated: Array  # [V] The verdict is yes.
    simulated: Array  # [V] Some answer behind it is not a person's.

    def counts(self, split: Split) -> dict[str, int]:
        """How many there are, and how many facts they add to the split and remove from it."""
        labelled = is_among(self.facts, split.facts)
        return {
            "total": len(self.facts),
            "added": int(np.count_nonzero(self.stated & ~labelled)),
            "removed": int(np.count_nonzero(~self.stated & labelled)),
            "simulated": int(np.count_nonzero(self.simulated)),
        }

    def facts_of(self, split: Split) -> Array:
        """The split's facts, with those that a yes adds and without those that a no removes."""
        kept = split.facts[~is_among(split.facts, self.facts)]
        return distinct_labels(*np.concatenate([kept, self.facts[self.stated]]).T)

    def applied_to(self, split: Split) -> Split:
        """A new fact labels every sentence of its pair, as the knowledge base would have."""
        sentences, relations = split.labels.T
        of_pairs = np.column_stack([split.pairs_of(sentences), relations])
        kept = split.labels[(relations != NA) & ~is_among(of_pairs, self.facts[~self.stated])]
        pairs, found = self.facts[self.stated & ~is_among(self.facts, of_pairs)].T
        added = [members_of(split.bag_offsets, pairs), np.repeat(found, split.bag_sizes[pairs])]
        positive = np.concatenate([kept, np.column_stack(added)])
        # A sentence is NA if it was and has gained no label, or if it has lost all that it had.
        is_na = np.ones(split.sentence_count, dtype=bool)
        is_na[kept[:, 0]] = False
        is_na[sentences[relations == NA]] = True
        is_na[added[0]] = False
        negative = np.flatnonzero(is_na)
        labels = np.concatenate([positive, np.column_stack([negative, np.full_like(negative, NA)])])
        return replace(split, labels=distinct_labels(*labels.T), facts=self.facts_of(split))

    def save(self, path: Path) -> None:
        folder = ArrayFolder(path)
        folder.write(vars(self))
        folder.write_header("corrections", FORMAT_VERSION)

    @classmethod
    def open(cls, path: Path) -> Self:
        folder = ArrayFolder(path)
        folder.header("corrections", FORMAT_VERSION)
        return cls(*(folder.array(each.name) for each in fields(cls)))


def describe_overrides(counts: Mapping[str, int]) -> str:
    """For a run that trains with verdicts, from their `counts`."""
    text = (
        "Trained with settled verdicts on training pairs ({total:,}). Distant labels removed: "
        "{removed:,}. Missing facts added: {added:,}."
    )
    simulated = " Simulated: {simulated:,} of the verdicts have answers that no person gave."
    return (text + simulated if counts["simulated"] else text).format(**counts)
