"""Scoring every pair of a split, in bounded memory and without a look at its labels."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch

from modeling.arrays import Array, bounded_slices, members_of
from modeling.config import METHODS, RunConfig
from modeling.corpus import Split
from modeling.encoders.segments import Segments
from modeling.methods.base import Extractor
from modeling.predictions import Predictions
from modeling.training.devices import in_full_precision
from modeling.training.events import DivergenceError
from modeling.training.sentences import TokenStore


class _AtOnce(NamedTuple):
    sentences: int  # A larger bag goes alone; it is still encoded piece by piece.
    queries: int  # pairs × relations
    tokens: int


_CPU_CACHE = _AtOnce(4096, 32_768, 32_768)  # More outgrows it.


@torch.no_grad()
@in_full_precision()
def predict(
    extractor: Extractor,
    split: Split,
    config: RunConfig,
    on_tokens: Callable[[int], None] = lambda tokens: None,
    weights: Array | None = None,
) -> Predictions:
    """`weights` [sentences, relations], if given, is filled with each one's weight as evidence."""
    extractor.eval()
    relations, device = extractor.relations, extractor.device
    scores = np.empty((split.pair_count, relations), dtype=np.float32)
    decisions = None
    if METHODS[config.method].selects:
        decisions = np.empty((split.sentence_count, relations), dtype=np.uint8)

    store = TokenStore(split, config.encoder_settings.max_tokens, device)
    budget = config.method_settings.batch_tokens
    at_once = _AtOnce(budget // 2, budget * 4, budget)
    if store.tokens.is_cpu:
        at_once = _AtOnce(*map(min, at_once, _CPU_CACHE))
    # Bags of like size go together: the selector takes as many steps as the largest has sentences.
    sizes = split.bag_sizes
    by_size = np.argsort(sizes, kind="stable")
    for part in bounded_slices(sizes[by_size], at_once.sentences, at_once.queries // relations):
        pairs = by_size[part]
        sentences = members_of(split.bag_offsets, pairs)
        packed = store.pack(sentences)
        bags = Segments.of(sizes[pairs], device)
        vectors = extractor.read(packed, bags, at_once.tokens)
        scored = extractor.score(vectors, bags)
        scores[pairs] = scored.log_probabilities.cpu().numpy()
        if decisions is not None and scored.decisions is not None:
            decisions[sentences] = scored.decisions.cpu().numpy()
        if weights is not None:
            weights[sentences] = extractor.weigh(vectors, bags).cpu().numpy()
        on_tokens(packed.tokens.rows)
    if not np.isfinite(scores).all():
        raise DivergenceError("a score")
    return Predictions(scores, decisions)
