"""Training bags, and shuffled batches of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch

from modeling.arrays import Array, bounded_slices, members_of, offsets_of, owners_and_places
from modeling.config import RunConfig
from modeling.corpus import NA, Split
from modeling.encoders.placement import upload
from modeling.encoders.segments import Segments
from modeling.methods.base import Batch
from modeling.training.sentences import TokenStore, cut_lengths

_MOST_TOKENS_ASSEMBLED = 2_000_000


@dataclass(frozen=True)
class Bags:
    """Groups of a split's sentences."""

    split: Split
    sentences: Array  # bag after bag
    offsets: Array  # [bags + 1]
    pairs: Array  # [bags], sorted
    labels: Array  # [bags]
    by_label: "Bags | None" = None  # Those that these were merged from, which have every label.

    @classmethod
    def labeled(cls, split: Split, pairs: Array) -> Self:
        """One bag for each label of each pair in the mask `pairs`."""
        sentences, labels = split.labels.T
        owners = split.pairs_of(sentences)
        # A pair with a fact is no negative, even where some of its rows say NA.
        kept = np.flatnonzero(pairs[owners] & ~((labels == NA) & split.positive[owners]))
        kept = kept[np.lexsort((labels[kept], owners[kept]))]
        sentences, owners, labels = sentences[kept], owners[kept], labels[kept]
        starts = np.flatnonzero(np.diff(owners, prepend=-1) | np.diff(labels, prepend=-1))
        return cls(split, sentences, np.append(starts, len(kept)), owners[starts], labels[starts])

    @classmethod
    def unlabeled(cls, split: Split, pairs: Array) -> Self:
        """One bag for each pair in the mask `pairs`."""
        kept = np.flatnonzero(pairs)
        sentences = members_of(split.bag_offsets, kept)
        offsets = offsets_of(split.bag_sizes[kept])
        return cls(split, sentences, offsets, kept, np.full(len(kept), NA))

    def whole_pairs(self) -> Self:
        """One bag for each pair, with all of its sentences and the first of its labels."""
        pairs, first = np.unique(self.pairs, return_index=True)
        whole = self.unlabeled(self.split, np.isin(np.arange(self.split.pair_count), pairs))
        return replace(whole, labels=self.labels[first], by_label=self)

    def __len__(self) -> int:
        return len(self.pairs)


class Batcher:
    """Cuts bags into batches that are bounded both in bags and in tokens."""

    def __init__(self, bags: Bags, relations: int, config: RunConfig, device: torch.device) -> None:
        self.bags = bags
        self.relations = relations
        self.device = device
        self.settings = config.method_settings
        max_tokens = config.encoder_settings.max_tokens
        self.store = TokenStore(bags.split, max_tokens, device)
        most = min(self.settings.max_bag_size, self.settings.batch_tokens // max_tokens)
        self.sizes = np.diff(bags.offsets).clip(max=most)

        lengths = cut_lengths(bags.split, max_tokens)[bags.sentences]
        starts = bags.offsets[:-1]
        self.token_bounds = np.minimum(
            np.add.reduceat(lengths, starts), self.sizes * np.maximum.reduceat(lengths, starts)
        )

    def plan_epoch(self, rng: np.random.Generator) -> list[Array]:
        """The bags of each batch: whole passes, as many as it takes to fill an epoch."""
        plan: list[Array] = []
        while len(plan) < self.settings.min_epoch_batches:
            plan += self._plan_pass(rng)
        return plan

    def endless(self, rng: np.random.Generator) -> Iterator[Batch]:
        while True:
            yield from self.batches(self._plan_pass(rng), rng)

    def batches(self, plan: list[Array], rng: np.random.Generator) -> Iterator[Batch]:
        """The planned bags with their sentences shuffled; an oversized bag gives a sample."""
        # Assembling many batches takes as many calls as assembling one.
        at_once = max(_MOST_TOKENS_ASSEMBLED // self.settings.batch_tokens, 1)
        for first in range(0, len(plan), at_once):
            group = plan[first : first + at_once]
            yield from self._assemble(np.concatenate(group), rng).split(list(map(len, group)))

    def _assemble(self, chosen: Array, rng: np.random.Generator) -> Batch:
        bags = self.bags
        members = members_of(bags.offsets, chosen)
        full_sizes = bags.offsets[chosen + 1] - bags.offsets[chosen]
        owner, place = owners_and_places(full_sizes)
        shuffled = members[np.argsort(owner << 32 | rng.permutation(len(members)))]
        sentences = bags.sentences[shuffled[place < self.sizes[chosen][owner]]]
        return Batch(
            self.store.pack(sentences),
            Segments.of(self.sizes[chosen], self.device),
            upload(bags.labels[chosen].astype(np.int64), self.device),
            upload(self._labels_of_pairs(bags.pairs[chosen]), self.device),
        )

    def _plan_pass(self, rng: np.random.Generator) -> list[Array]:
        order = rng.permutation(len(self.bags))
        budget, most = self.settings.batch_tokens, self.settings.batch_size
        slices = bounded_slices(self.token_bounds[order], budget, most)
        return [order[part] for part in slices]

    def _labels_of_pairs(self, pairs: Array) -> Array:
        """[pairs, relations] bool"""
        bags = self.bags.by_label or self.bags
        first = np.searchsorted(bags.pairs, pairs, side="left")
        last = np.searchsorted(bags.pairs, pairs, side="right")
        rows, place = owners_and_places(last - first)
        siblings = first[rows] + place
        known = np.zeros((len(pairs), self.relations), dtype=bool)
        known[rows, bags.labels[siblings]] = True
        return known


def interleave(batchers: Sequence[Batcher], rng: np.random.Generator) -> Iterator[Batch]:
    """Endless batches, each from one source, chosen in proportion to its number of bags."""
    streams = [batcher.endless(rng) for batcher in batchers]
    counts = np.array([len(batcher.bags) for batcher in batchers])
    while True:
        yield next(streams[rng.choice(len(streams), p=counts / counts.sum())])
