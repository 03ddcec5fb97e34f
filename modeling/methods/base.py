"""What an extractor is, and what the training loop gives it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from modeling.arrays import bounded_slices
from modeling.config.settings import MethodSettings
from modeling.corpus import Corpus
from modeling.encoders.base import SentenceEncoder, Sentences
from modeling.encoders.segments import Segments


@dataclass(frozen=True)
class Batch:
    sentences: Sentences
    bags: Segments  # over the sentences
    labels: Tensor  # [bags]; meaningless in an unlabeled batch
    known: Tensor  # [bags, relations] bool: all the labels of each bag's entity pair

    def split(self, counts: list[int]) -> list["Batch"]:
        """Into batches of these many bags, without a copy."""
        runs = self.bags.split(counts)
        sentences = self.sentences.split([run.rows for run in runs])
        labels, known = (each.split_with_sizes(counts) for each in (self.labels, self.known))
        return list(map(Batch, sentences, runs, labels, known))


@dataclass(frozen=True)
class Scores:
    log_probabilities: Tensor  # [bags, relations]
    decisions: Tensor | None = None  # [sentences, relations] of `Decision`, if the method selects


class Step(Protocol):
    """The training loop, as an extractor sees it during one batch."""

    number: int  # batches before this one in the epoch
    progress: float  # share of all training that is done once this batch is, in (0, 1]
    unlabeled_ratio: float  # the run's unlabeled bags per labelled bag; with none, draw none

    def descend(self, loss: Tensor) -> None:
        """Update exactly the parameters that `loss` has a gradient for."""

    def record(self, **measures: Tensor) -> None:
        """Add to the epoch's averages. `loss` is drawn as the training curve."""

    def draw_labeled(self) -> Batch: ...

    def draw_unlabeled(self) -> Batch: ...


class Extractor(nn.Module, ABC):
    """An encoder, a linear classifier and a way to turn a bag's sentences into one prediction."""

    def __init__(self, settings: MethodSettings, encoder: SentenceEncoder, relations: int) -> None:
        super().__init__()
        self.settings = settings
        self.encoder = encoder
        self.relations = relations
        self.classifier = nn.Linear(encoder.size, relations)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def consult(self, corpus: Corpus, words: list[str]) -> str | None:
        """Before training, take what the corpus knows of its entities. May return a note."""
        return None

    def start_epoch(self) -> None:
        """Forget whatever a checkpoint does not hold, so that a resumed run loses nothing."""

    @abstractmethod
    def learn(self, batch: Batch, step: Step) -> None:
        """Train on one batch."""

    def read(self, sentences: Sentences, bags: Segments, budget: int) -> Tensor:
        """For prediction, each sentence's vector, made `budget` tokens at a time."""
        lengths = sentences.tokens.host_sizes
        counts = [part.stop - part.start for part in bounded_slices(lengths, budget, len(lengths))]
        return torch.cat([self.encoder(piece) for piece in sentences.split(counts)])

    @abstractmethod
    def score(self, vectors: Tensor, bags: Segments) -> Scores:
        """Score every relation for every bag, from the vectors that `read` gives alone."""

    def weigh(self, vectors: Tensor, bags: Segments) -> Tensor:
        """[sentences, R]: each sentence as evidence. By default, its own probability of each."""
        logits: Tensor = self.classifier(vectors)
        return logits.softmax(dim=1)

    def dropout(self, pooled: Tensor) -> Tensor:
        """As torch's, whose Bernoulli draws take five times as long as uniform ones on a CPU."""
        if not self.training:
            return pooled
        share = self.settings.dropout
        return pooled * torch.rand_like(pooled).ge_(share).div_(1 - share)

    def cross_entropy(self, pooled: Tensor, labels: Tensor) -> Tensor:
        """The classifier's loss on bag vectors [bags, size]."""
        return F.cross_entropy(self.classifier(self.dropout(pooled)), labels)


def log_odds(logits: Tensor, relations: Tensor) -> Tensor:
    """log(p / (1 - p)) for p = softmax(logits)[relation]; [..., R] and [...] -> [...].

    Its log-sigmoid is log p, and that of its negation log(1 - p). Both stay exact where p itself
    would round to one, which would tie the very top of a ranking.
    """
    index = relations[..., None]
    others = logits.scatter(-1, index, -torch.inf)
    # Any other relation's logit and share give their logsumexp, in one pass where that takes five.
    neighbour = (index + 1) % logits.shape[-1]
    lead = logits.gather(-1, index) - logits.gather(-1, neighbour)
    return (lead + others.log_softmax(-1).gather(-1, neighbour)).squeeze(-1)


def log_probabilities(logits: Tensor) -> Tensor:
    """[bags, R] -> [bags, R]: a log-softmax that is exact for a nearly certain relation too."""
    best = logits.argmax(dim=1)
    exact = F.logsigmoid(log_odds(logits, best))
    return logits.log_softmax(dim=1).scatter(1, best[:, None], exact[:, None])


def own_log_probabilities(logits: Tensor) -> Tensor:
    """[bags, queries, R] -> [bags, R]: each relation's log-probability under its own query."""
    bags, queries, _ = logits.shape
    own = torch.arange(queries, device=logits.device).expand(bags, queries)
    return F.logsigmoid(log_odds(logits, own))
