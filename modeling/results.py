"""A finished run's best predictions, with the sentences behind them."""

from dataclasses import dataclass
from typing import NamedTuple

from modeling.arrays import Array
from modeling.corpus import Corpus
from modeling.predictions import Decision
from modeling.ranking import Ranking

_DECISIONS = {each.value: each for each in Decision}  # Quicker than calling the class.


class Candidate(NamedTuple):
    rank: int
    pair: int
    relation: int
    relation_name: str
    score: float
    gold: bool  # A fact of the test split.
    tied_with_next: bool


@dataclass(frozen=True)
class Results:
    corpus: Corpus
    ranking: Ranking
    decisions: Array | None = None

    @property
    def foreign_relations(self) -> list[str]:
        """Those that the run predicts and the corpus lacks."""
        return self.ranking.relation_names[len(self.corpus.relations) :]

    def top(
        self, count: int, *, skip: int = 0, filtered: bool = False, new_only: bool = False
    ) -> list[Candidate]:
        """The best `count` after `skip`, ranked within the chosen test set and scope."""
        test, known = self.corpus.test, self.corpus.known_test_facts
        ranking = self.ranking
        if filtered:
            ranking = ranking.take(~test.suspect[ranking.pairs])
        if new_only:
            ranking = ranking.take(slice(skip + count + 1 + len(known)))
            ranking = ranking.take(~ranking.among(known))
        ranking = ranking.take(slice(skip, skip + count + 1))  # One more, to see a tie.
        gold, scores = ranking.among(test.facts), ranking.scores.tolist()
        return [
            Candidate(
                rank=skip + index + 1,
                pair=int(ranking.pairs[index]),
                relation=int(ranking.relations[index]),
                relation_name=ranking.relation_names[ranking.relations[index]],
                score=score,
                gold=bool(gold[index]),
                tied_with_next=scores[index + 1 : index + 2] == [score],
            )
            for index, score in enumerate(scores[:count])
        ]

    def decision(self, sentence: int, relation: int) -> Decision:
        [decision] = self._decisions_on(range(sentence, sentence + 1), relation)
        return decision

    def selected(self, pair: int, relation: int) -> list[int]:
        decided = self.evidence(pair, relation)
        return [sentence for sentence, decision in decided if decision != Decision.UNLABELED]

    def evidence(self, pair: int, relation: int) -> list[tuple[int, Decision]]:
        """The bag's sentences with their decisions, a selector's choice first."""
        bag = self.corpus.test.bag(pair)
        decided = zip(bag, self._decisions_on(bag, relation), strict=True)
        return sorted(decided, key=lambda each: each[1] == Decision.UNLABELED)

    def _decisions_on(self, sentences: range, relation: int) -> list[Decision]:
        """A selector selects nothing for a relation that it was not trained on."""
        if self.decisions is None or relation >= self.decisions.shape[1]:
            return [Decision.UNLABELED] * len(sentences)
        values = self.decisions[sentences.start : sentences.stop, relation].tolist()
        return [_DECISIONS[value] for value in values]
