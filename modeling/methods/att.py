"""Selective attention over a bag's sentences (Lin et al. 2016)."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from modeling.config.settings import MethodSettings
from modeling.encoders.base import SentenceEncoder
from modeling.encoders.segments import Segments
from modeling.methods.base import (
    Batch,
    Extractor,
    Scores,
    Step,
    log_probabilities,
    own_log_probabilities,
)


class Attention(Extractor):
    def __init__(self, settings: MethodSettings, encoder: SentenceEncoder, relations: int) -> None:
        super().__init__(settings, encoder, relations)
        self.diagonal = nn.Parameter(torch.ones(encoder.size))

    def attention(self, vectors: Tensor, bags: Segments) -> Tensor:
        """[sentences, R]: each sentence's weight in its bag, with each relation as the query."""
        return bags.softmax(F.linear(vectors, self.classifier.weight * self.diagonal))

    def weigh(self, vectors: Tensor, bags: Segments) -> Tensor:
        return self.attention(vectors, bags)

    def pool(self, vectors: Tensor, bags: Segments, queries: Tensor) -> Tensor:
        """[bags, size]: each bag as its own query relation [bags] sees it."""
        own = (self.classifier.weight * self.diagonal).index_select(0, bags.spread(queries))
        return bags.sum(bags.softmax((vectors * own).sum(dim=1, keepdim=True)) * vectors)

    def represent(self, batch: Batch) -> Tensor:
        return self.pool(self.encoder(batch.sentences), batch.bags, batch.labels)

    def learn(self, batch: Batch, step: Step) -> None:
        loss = self.cross_entropy(self.represent(batch), batch.labels)
        step.descend(loss)
        step.record(loss=loss)

    def score(self, vectors: Tensor, bags: Segments) -> Scores:
        if bags.rows == len(bags):  # Most bags have one sentence, which every query sees alike.
            return Scores(log_probabilities(self.classifier(vectors)))
        # The classifier is linear and the weights sum to one, so logits can be pooled in place of
        # the much longer vectors.
        logits = bags.weighted_sums(self.classifier(vectors), self.attention(vectors, bags))
        return Scores(own_log_probabilities(logits))
