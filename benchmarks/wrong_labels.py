"""A copy of a corpus whose training labels both miss facts and claim false ones."""

from collections import defaultdict

import numpy as np

from modeling.arrays import Array
from modeling.corpus import Corpus, Split
from modeling.corpus.corrections import Corrections

HIDDEN_SHARE = 1 / 3  # Of the pairs that have a fact.
WRONG_SHARE = 1 / 5  # Of the labels. People found no right sentence for 21% of NYT10's test facts.


def with_wrong_labels(true: Corpus, seed: int) -> Corpus:
    train, chance = true.train, np.random.default_rng(seed)
    positives = np.flatnonzero(train.positive)
    hidden = chance.choice(positives, round(HIDDEN_SHARE * len(positives)), replace=False)
    lost = np.isin(train.facts[:, 0], hidden)
    count = round(np.count_nonzero(~lost) * WRONG_SHARE / (1 - WRONG_SHARE))
    unlabelled = np.union1d(hidden, np.flatnonzero(~train.positive))
    wrong = _false_facts(train, chance.choice(unlabelled, count, replace=False), chance)
    facts = np.concatenate([train.facts[lost], wrong])
    stated = np.arange(len(facts)) >= lost.sum()
    return true.corrected(Corrections(facts, stated, simulated=np.ones_like(stated)))


def _false_facts(train: Split, pairs: Array, chance: np.random.Generator) -> Array:
    """A real wrong label suits its entities, so each is one that the tail has elsewhere, if any."""
    of_pair, of_tail = defaultdict(set), defaultdict(list)
    for pair, relation in train.facts.tolist():
        of_pair[pair].add(relation)
        of_tail[train.pairs[pair, 1]].append(relation)
    facts = []
    for pair in pairs.tolist():
        suitable = [each for each in of_tail[train.pairs[pair, 1]] if each not in of_pair[pair]]
        others = train.facts[~np.isin(train.facts[:, 1], list(of_pair[pair])), 1]
        facts.append((pair, chance.choice(suitable or others)))
    return np.array(facts)
