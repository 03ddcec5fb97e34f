"""The answer to a wish. The page, the command and the API all ask here."""

from dataclasses import dataclass
from functools import cached_property

from django.contrib.auth.models import User

from annotation.judging.answers import disclosures
from annotation.judging.models import Study
from annotation.judging.verdicts import peers_of
from annotation.reports.measures import Row
from annotation.reports.new_facts import prose
from annotation.reports.new_facts.records import ExportedFacts
from annotation.reports.new_facts.reliability import reliability_rows
from annotation.reports.new_facts.sample import Sample, study_for
from annotation.reports.new_facts.wish import Wish
from annotation.stats.calibration import Calibration, Selection
from modeling.errors import InputError
from modeling.experiments.marks import MarkedFacts
from modeling.experiments.models import Run

_USUAL_PRECISIONS = (1.0, 0.99, 0.95, 0.9, 0.8, 0.7, 0.5)


def offer_for(run: Run, wish: Wish, reader: User | None = None) -> Offer:
    """It tells of everyone's answers, so it locks those of a reader who also annotates."""
    if not (study := study_for(run, wish.study)):
        raise InputError(prose.without_a_study(run))
    with disclosures(Study.objects.filter(pk=study.pk) | peers_of(study), reader):
        sample = Sample.of(run, study)
    if not sample.judged:
        raise InputError(prose.without_new_facts(run, study))
    calibration = Calibration(
        sample.judged, sample.scores, wish.confidence, stoppable=bool(study.target)
    )
    return Offer(run, wish, sample, calibration)


@dataclass(frozen=True)
class Offer:
    run: Run
    wish: Wish
    sample: Sample
    calibration: Calibration

    @cached_property
    def selection(self) -> Selection | None:
        """None if the verdicts cannot support the wish."""
        return self.calibration.longest(self.wish.precision)

    @cached_property
    def message(self) -> str:
        if not self.selection:
            return prose.refusal(self.wish, self.sample, self.calibration)
        promise = prose.promise(self.wish, self.sample, self.calibration, self.selection)
        if self.run.on_simulated_verdicts:
            return f"{promise} The run was trained {self.run.verdict_mark}."
        return promise

    def facts(self) -> MarkedFacts:
        if not self.selection:
            raise InputError(self.message)
        facts = ExportedFacts(self.sample, self.calibration, self.selection, self._on_every_fact())
        return MarkedFacts(facts, self.run)

    def summary(self) -> Row:
        calibration, selection = self.calibration, self.selection
        return {
            "supported": bool(selection),
            "message": self.message,
            **self._on_every_fact(),
            **self._counts(selection),
            "new_facts": len(self.sample.judged),
            "sampled": int(calibration.sampled.sum()),
            "judged_wrong": int(calibration.wrong.sum()),
            "unsettled": int(calibration.unsettled.sum()),
            "verdicts_wanted": 0 if selection else calibration.verdicts_wanted(self.wish.precision),
            "alternatives": [
                {"requested_precision": precision} | self._counts(other) | _precision(other)
                for precision in _USUAL_PRECISIONS
                if (other := calibration.longest(precision))
            ],
            "reliability": reliability_rows(self.sample, calibration.probabilities),
        }

    def _on_every_fact(self) -> Row:
        """What no fact of a file should be read without."""
        return {
            **_precision(self.selection),
            "requested_precision": self.wish.precision,
            "confidence": self.wish.confidence,
            "simulated": self.sample.simulated,
            "run": self.run.name,
            "study": self.sample.study.name,
            "test_set": self.sample.study.test_set,
        }

    def _counts(self, selection: Selection | None) -> Row:
        cutoff, confirmed, unjudged = selection[:3] if selection else (0, 0, 0)
        return {
            "facts": confirmed + unjudged,
            "confirmed": confirmed,
            "unjudged": unjudged,
            "cutoff_rank": cutoff or None,
            "cutoff_score": self.sample.candidates[cutoff - 1].score if cutoff else None,
        }


def _precision(selection: Selection | None) -> Row:
    return {
        "estimated_precision": selection and selection.estimate,
        "precision_low": selection and selection.low,
        "precision_high": selection and selection.high,
    }
