"""The averaging baseline: a bag is the mean of its sentence vectors."""

from torch import Tensor

from modeling.encoders.segments import Segments
from modeling.methods.base import Batch, Extractor, Scores, Step, own_log_probabilities


class Average(Extractor):
    def learn(self, batch: Batch, step: Step) -> None:
        loss = self.cross_entropy(batch.bags.mean(self.encoder(batch.sentences)), batch.labels)
        step.descend(loss)
        step.record(loss=loss)

    def score(self, vectors: Tensor, bags: Segments) -> Scores:
        logits = self.classifier(bags.mean(vectors))  # [bags, R], the same for every query
        return Scores(own_log_probabilities(logits[:, None].expand(-1, self.relations, -1)))
