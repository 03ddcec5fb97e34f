"""Searching a corpus's pairs by entity, relation, text and split."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from modeling.arrays import Array
from modeling.corpus.phrases import Phrase
from modeling.corpus.split import NA, Split
from modeling.corpus.store import SPLITS, Corpus

_NO_MATCH = np.iinfo(np.uint16).max


class Hit(NamedTuple):
    split: str
    pair: int
    sentences: Array  # Those that have the text; without a text, the whole bag.


@dataclass(frozen=True)
class Hits:
    """A list that can be paged. Only the hits of a slice become objects."""

    corpus: Corpus
    splits: Array  # [hits] indices of SPLITS
    pairs: Array  # [hits]
    matching: dict[str, Array]  # By split, whether each sentence has the text.

    def __len__(self) -> int:
        return len(self.pairs)

    def __getitem__(self, places: slice) -> list[Hit]:
        hits = []
        for number, pair in zip(self.splits[places], self.pairs[places].tolist(), strict=True):
            name = SPLITS[number]
            bag = getattr(self.corpus, name).bag(pair)
            matching = np.flatnonzero(self.matching[name][bag.start : bag.stop])
            hits.append(Hit(name, pair, bag.start + matching))
        return hits


def search(
    corpus: Corpus, *, entity: str = "", relation: str = "", text: str = "", split: str = ""
) -> Hits:
    """The pairs that meet everything given, those of the closest entity first."""
    distances, phrase = _distances(corpus, Phrase(entity)), Phrase(text)
    matching, found = {}, []
    for name in [split] if split else SPLITS:
        its: Split = getattr(corpus, name)
        distance = np.minimum(*distances[its.pairs.T])
        wanted = distance < _NO_MATCH
        if relation:
            wanted &= _labelled(its, corpus.relations.index(relation))
        matching[name] = np.ones(its.sentence_count, dtype=bool)
        if phrase and wanted.any():
            matching[name] = phrase.within(its.texts)
            wanted &= np.logical_or.reduceat(matching[name], its.bag_offsets[:-1])
        pairs = np.flatnonzero(wanted)
        found.append((np.full(len(pairs), SPLITS.index(name)), pairs, distance[pairs]))
    splits, pairs, distance = map(np.concatenate, zip(*found, strict=True))
    order = np.argsort(distance, kind="stable")
    return Hits(corpus, splits[order], pairs[order], matching)


def _distances(corpus: Corpus, phrase: Phrase) -> Array:
    """[entities] The length of the name or id that has the phrase, so Q1 comes before Q10."""
    distances = np.full(len(corpus.entity_ids), _NO_MATCH if phrase else 0, dtype=np.uint16)
    for strings in (corpus.entity_names, corpus.entity_ids) if phrase else ():
        found = phrase.within(strings)
        lengths = np.diff(strings.offsets)[found].clip(max=_NO_MATCH - 1)
        distances[found] = np.minimum(distances[found], lengths)
    return distances


def _labelled(split: Split, relation: int) -> Array:
    """[pairs] NA is the label of a pair without a fact, unless its split has no labels."""
    if relation == NA:
        return ~split.positive & bool(len(split.labels))
    return np.isin(np.arange(split.pair_count), split.facts[split.facts[:, 1] == relation, 0])
