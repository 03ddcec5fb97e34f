"""Scoring every pair of a split, in bounded memory and without a look at its labels."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from modeling.arrays import Array
from modeling.config import METHODS, RunConfig
from modeling.corpus import Split
from modeling.encoders.segments import Segments
from modeling.methods.base import Extractor
from modeling.predictions import Predictions
from modeling.training.events import DivergenceError
from modeling.training.sentences import bounded_slices, cut_lengths, pack_sentences

_SENTENCES_AT_ONCE = 4096  # A larger bag goes alone; it is still encoded piece by piece.
_QUERIES_AT_ONCE = 16_384  # pairs × relations
_TOKENS_AT_ONCE = 8192  # Larger pieces outgrow a CPU's cache.


@torch.no_grad()
def predict(
    extractor: Extractor,
    split: Split,
    config: RunConfig,
    on_tokens: Callable[[int], None] = lambda tokens: None,
    weights: Array | None = None,
) -> Predictions:
    """`weights` [sentences, relations], if given, is filled with each one's weight as evidence."""
    extractor.eval()
    relations = extractor.relations
    scores = np.empty((split.pair_count, relations), dtype=np.float32)
    decisions = None
    if METHODS[config.method].selects:
        decisions = np.empty((split.sentence_count, relations), dtype=np.uint8)

    sizes = split.bag_sizes
    lengths = cut_lengths(split, config.encoder_settings.max_tokens)
    for pairs in bounded_slices(sizes, _SENTENCES_AT_ONCE, _QUERIES_AT_ONCE // relations):
        sentences = np.arange(split.bag_offsets[pairs.start], split.bag_offsets[pairs.stop])
        vectors = _encode(extractor, split, sentences, lengths[sentences], config)
        bags = Segments.of(torch.from_numpy(sizes[pairs])).to(extractor.device)
        scored = extractor.score(vectors, bags)
        scores[pairs] = scored.log_probabilities.cpu().numpy()
        if decisions is not None and scored.decisions is not None:
            decisions[sentences] = scored.decisions.cpu().numpy()
        if weights is not None:
            weights[sentences] = extractor.weigh(vectors, bags).cpu().numpy()
        on_tokens(int(lengths[sentences].sum()))
    if not np.isfinite(scores).all():
        raise DivergenceError("a score")
    return Predictions(scores, decisions)


def _encode(
    extractor: Extractor, split: Split, sentences: Array, lengths: Array, config: RunConfig
) -> Tensor:
    budget = config.method_settings.batch_tokens
    if extractor.device.type == "cpu":
        budget = min(budget, _TOKENS_AT_ONCE)
    pieces = (
        pack_sentences(split, sentences[part], config.encoder_settings.max_tokens)
        for part in bounded_slices(lengths, budget, len(sentences))
    )
    return torch.cat([extractor.encoder(piece.to(extractor.device)) for piece in pieces])
