"""The facts of an export, each put together as it is written."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from annotation.judging.models import Verdict
from annotation.reports.measures import Row
from annotation.reports.new_facts.sample import Sample
from annotation.stats.calibration import Calibration, Selection
from modeling.results import Candidate


@dataclass(frozen=True)
class ExportedFacts:
    sample: Sample
    calibration: Calibration
    selection: Selection
    on_every_fact: Row

    def __len__(self) -> int:
        return self.selection.size

    def __iter__(self) -> Iterator[Row]:
        corpus, probabilities = self.sample.results.corpus, self.calibration.probabilities
        for place in np.flatnonzero(self.calibration.members(self.selection)).tolist():
            candidate = self.sample.candidates[place]
            head, tail = corpus.test_pair_ids(candidate.pair)
            head_name, tail_name = corpus.test_pair_names(candidate.pair)
            evidence = self._evidence(candidate)
            yield {
                "head": head,
                "tail": tail,
                "relation": candidate.relation_name,
                "score": candidate.score,
                "rank": place + 1,
                "head_name": head_name,
                "tail_name": tail_name,
                "probability": None if probabilities is None else float(probabilities[place]),
                "verdict": Verdict.YES.value if self.calibration.right[place] else None,
                "bag_size": len(evidence),
                **self.on_every_fact,
                "evidence": evidence,
            }

    def _evidence(self, candidate: Candidate) -> list[Row]:
        """The whole bag, since that is what verdicts are about."""
        results, (_, pair, relation, *_) = self.sample.results, candidate
        test, selects = results.corpus.test, results.decisions is not None
        return [
            {**test.sentence(each), "decision": decision.name.lower() if selects else None}
            for each, decision in results.evidence(pair, relation)
        ]
