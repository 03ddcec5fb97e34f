"""Which of the training split's labels a model doubts, and which facts it finds missing."""

import numpy as np

from modeling.arrays import Array, sorted_order
from modeling.corpus import Split
from modeling.corpus.corrections import Corrections
from modeling.corpus.split import is_among
from modeling.predictions import TrainingScores

# A fact that is found teaches a model more than a label that is removed: see docs/feedback.md.
CANDIDATES_PER_LABEL = 4


def doubted_facts(
    train: Split, scores: TrainingScores, settled: Corrections, *, new_only: bool = False
) -> Array:
    """[_, 2] (pair, relation) that are not settled, those most worth asking about first.

    Candidates, likeliest first, take turns with labels, least likely first. Their scores are not
    set against each other, since missing facts pull all of a model's probabilities down.
    """
    candidates = _candidates(train, scores, settled)
    labels = train.facts[:0] if new_only else train.facts[~is_among(train.facts, settled.facts)]
    turns = [
        _places(train, scores, candidates, -scores.of_facts(candidates)),
        _places(train, scores, labels, scores.of_facts(labels)) * CANDIDATES_PER_LABEL + 0.5,
    ]
    facts = np.concatenate([candidates, labels])
    doubted: Array = facts[sorted_order(scores.development[facts[:, 0]], np.concatenate(turns))]
    return doubted


def _candidates(train: Split, scores: TrainingScores, settled: Corrections) -> Array:
    """For each pair that has no fact, the likeliest relation that has not been refuted."""
    likelihoods = scores.log_probabilities[:, 1:].astype(np.float32)
    likelihoods[settled.facts[:, 0], settled.facts[:, 1] - 1] = -np.inf
    likelihoods[settled.facts_of(train)[:, 0]] = -np.inf
    pairs = np.flatnonzero(likelihoods.max(axis=1) > -np.inf)
    return np.column_stack([pairs, likelihoods.argmax(axis=1)[pairs] + 1])


def _places(train: Split, scores: TrainingScores, facts: Array, keys: Array) -> Array:
    """Each fact's place from 1, by rising keys. A hash breaks ties, so names decide nothing.

    Development pairs come last: unseen, they are doubted most, but no model learns from them.
    """
    pairs, relations = facts.T
    order = sorted_order(scores.development[pairs], keys, train.pair_hashes[pairs], relations)
    places: Array = np.argsort(order) + 1
    return places
