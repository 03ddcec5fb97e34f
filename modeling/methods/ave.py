"""The averaging baseline: a bag is the mean of its sentence vectors."""

from torch import Tensor

from modeling.encoders.segments import Segments
from modeling.methods.base import Batch, Extractor, Scores, Step, log_probabilities


class Average(Extractor):
    def learn(self, batch: Batch, step: Step) -> None:
        loss = self.cross_entropy(batch.bags.mean(self.encoder(batch.sentences)), batch.labels)
        step.descend(loss)
        step.record(loss=loss)

    def score(self, vectors: Tensor, bags: Segments) -> Scores:
        return Scores(log_probabilities(self.classifier(bags.mean(vectors))))
