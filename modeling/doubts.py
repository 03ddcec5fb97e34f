"""Which of the training split's labels a model doubts, and which facts it finds missing."""

import numpy as np

from modeling.arrays import Array, sorted_order
from modeling.corpus import NA, Split
from modeling.corpus.split import is_among
from modeling.predictions import TrainingScores


def doubted_facts(
    train: Split, scores: TrainingScores, settled: Array, *, new_only: bool = False
) -> Array:
    """[_, 2] (pair, relation), first those on which model and distant label differ most.

    They are every label, and for each pair the likeliest relation that it lacks, `settled` aside.
    A model doubts a label as far as its probability is below 1, and its absence as far as above 0.
    """
    labels = train.facts[:0] if new_only else train.facts[~is_among(train.facts, settled)]
    lacking = scores.log_probabilities.astype(np.float32)
    of_labels = -np.expm1(lacking[tuple(labels.T)])
    lacking[:, NA] = lacking[tuple(train.facts.T)] = lacking[tuple(settled.T)] = -np.inf
    best = lacking.max(axis=1)
    pairs = np.flatnonzero(best > -np.inf)
    facts = np.concatenate([labels, np.column_stack([pairs, lacking.argmax(axis=1)[pairs]])])
    doubts = np.concatenate([of_labels, np.exp(best[pairs])])
    doubted: Array = facts[sorted_order(-doubts, train.pair_hashes[facts[:, 0]], facts[:, 1])]
    return doubted
