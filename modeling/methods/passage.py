"""A bag read as one passage, over whose tokens each relation attends (after Rathore et al. 2022).

Attention and the classifier are linear in the states, so a sentence is summed up by two numbers
for each relation: how much attention it draws, and the logit that it would give with all of it.
That lets attention span a bag that is too long for one passage.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from modeling.arrays import Array, bounded_slices, offsets_of
from modeling.config.transformer import PassageSettings
from modeling.corpus import NA, Corpus
from modeling.encoders.base import Sentences
from modeling.encoders.segments import Segments
from modeling.encoders.transformer import Transformer
from modeling.methods.base import Batch, Extractor, Scores, Step
from modeling.predictions import Decision

_PULL, _LOGIT, _WORDING = range(3)
_SURE_ENOUGH = 3.0  # A logit. A surer bag would carry even its idle sentences with it.


class Passage(Extractor):
    settings: PassageSettings
    encoder: Transformer
    usual_logits: Tensor  # [R], of each relation's share of the training pairs

    def __init__(self, settings: PassageSettings, encoder: Transformer, relations: int) -> None:
        super().__init__(settings, encoder, relations)
        width = encoder.backbone.width
        self.queries = nn.Linear(width, relations, bias=False)
        self.token_classifier = nn.Linear(width, relations, bias=False)
        for layer in self.classifier, self.queries, self.token_classifier:
            nn.init.normal_(layer.weight, std=0.01)
        self.register_buffer("usual_logits", torch.zeros(relations))
        longest = encoder.backbone.longest_input or settings.passage_tokens
        self.room = min(settings.passage_tokens, longest) - 1  # The opener takes one.

    @torch.no_grad()
    def consult(self, corpus: Corpus, words: list[str]) -> None:
        """Start from each relation's frequency, or the first epoch goes on learning it."""
        train = corpus.train
        counts = np.bincount(train.facts[:, 1], minlength=self.relations)
        counts[NA] = np.count_nonzero(~train.positive)
        shares = torch.from_numpy((counts + 1) / (train.pair_count + 2))
        self.classifier.bias.copy_(self.usual_logits.copy_(shares.logit()))

    def learn(self, batch: Batch, step: Step) -> None:
        summaries = self._summarise(batch.sentences, self.passages(batch.sentences, batch.bags))
        logits = _bag_logits(summaries, batch.bags)
        losses = F.binary_cross_entropy_with_logits(logits, batch.known.float(), reduction="none")
        loss = losses.sum(dim=1).mean()
        step.descend(loss)
        step.record(loss=loss)

    def read(self, sentences: Sentences, bags: Segments, budget: int) -> Tensor:
        """[sentences, 3, R]: the summaries, and the logits of each one alone, without its names."""
        summaries = self._summarise_in_pieces(sentences, self.passages(sentences, bags), budget)
        alone = np.ones(bags.rows, dtype=np.int64)
        wording = self._summarise_in_pieces(self.encoder.nameless(sentences), alone, budget)
        return torch.cat([summaries, wording[:, _LOGIT, None]], dim=1)

    def score(self, vectors: Tensor, bags: Segments) -> Scores:
        selected = self.weigh(vectors, bags) >= self.settings.evidence_threshold
        decisions = selected.to(torch.uint8) * Decision.SELECTED
        return Scores(F.logsigmoid(_bag_logits(vectors, bags)), decisions)

    def weigh(self, vectors: Tensor, bags: Segments) -> Tensor:
        """The bag's odds, times the factor by which the sentence's wording raises the usual odds.

        Given the names, the model would vouch for any sentence about a pair that it knows.
        """
        of_bag = bags.spread(_bag_logits(vectors, bags)).clamp(max=_SURE_ENOUGH)
        return (of_bag + vectors[:, _WORDING] - self.usual_logits).sigmoid()

    def passages(self, sentences: Sentences, bags: Segments) -> Array:
        """How many sentences each passage holds. A bag fills as many as it needs."""
        costs, starts = sentences.tokens.host_sizes + 1, offsets_of(bags.host_sizes)
        cuts = [starts]
        for bag in np.flatnonzero(np.add.reduceat(costs, starts[:-1]) > self.room):
            own = costs[starts[bag] : starts[bag + 1]]
            parts = bounded_slices(own, self.room, len(own))
            cuts.append(starts[bag] + np.array([part.start for part in parts]))
        return np.diff(np.unique(np.concatenate(cuts)))

    def _summarise_in_pieces(self, sentences: Sentences, counts: Array, budget: int) -> Tensor:
        lengths = np.add.reduceat(sentences.tokens.host_sizes, offsets_of(counts)[:-1])
        parts = [counts[part] for part in bounded_slices(lengths, budget, len(counts))]
        pieces = sentences.split([int(part.sum()) for part in parts])
        return torch.cat(list(map(self._summarise, pieces, parts)))

    def _summarise(self, sentences: Sentences, counts: Array) -> Tensor:
        """[sentences, 2, R], from passages of these many sentences."""
        tokens, states = sentences.tokens, self.encoder.states(sentences, counts)
        matches = self.queries(states)
        pulls = tokens.logsumexp(matches)
        attention = (matches - tokens.spread(pulls)).exp()
        logits = tokens.sum(attention * self.token_classifier(self.dropout(states)))
        logits = logits + self.classifier(self.dropout(self.encoder.mentions(states, sentences)))
        return torch.stack([pulls, logits], dim=1)


def _bag_logits(summaries: Tensor, bags: Segments) -> Tensor:
    return bags.sum(bags.softmax(summaries[:, _PULL]) * summaries[:, _LOGIT])
