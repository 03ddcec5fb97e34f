"""The new facts in a run's top N, with one study's verdicts on them."""

from dataclasses import dataclass
from typing import Self

from django.db.models import Count, Q, QuerySet

from annotation.judging.lists import Judged, judged_lists
from annotation.judging.models import Entry, Study, Task
from annotation.judging.verdicts import settled_elsewhere
from modeling.errors import InputError
from modeling.experiments.models import Run
from modeling.results import Candidate, Results

_KINDS = (Study.Kind.FACTS, Study.Kind.SELECTOR)  # They judge each run's top N with whole bags.


def studies_judging(run: Run) -> QuerySet[Study]:
    return run.studies.filter(kind__in=_KINDS).order_by("-pk")


def study_for(run: Run, named: Study | None = None) -> Study | None:
    """By default people's before a simulated one, then the largest sample, then the newest.

    That goes by which items have their answers, and never by what those are.
    """
    studies = studies_judging(run)
    if named:
        if not studies.contains(named):
            raise InputError(f"The study “{named}” does not judge the top predictions of “{run}”.")
        return named

    def merit(study: Study) -> tuple[bool, int, int]:
        entries = Entry.objects.filter(task__study=study, run=run, role=Entry.Role.TOP, gold=False)
        counts = entries.exclude(task__state=Task.State.OPEN).aggregate(
            answered=Count("pk"),
            own=Count("task__cohort"),
            simulated=Count("pk", filter=Q(task__simulated=True)),
        )
        return counts["answered"] > 0 and not counts["simulated"], counts["own"], counts["answered"]

    return max(studies, key=merit, default=None)


@dataclass(frozen=True)
class Sample:
    """Both lists have the same facts, best first."""

    study: Study
    results: Results
    candidates: list[Candidate]
    judged: list[Judged]
    from_elsewhere: int  # How many of the verdicts are other studies', and were not inherited.

    @classmethod
    def of(cls, run: Run, study: Study) -> Self:
        results = run.results()
        top = results.top(
            study.top,
            filtered=study.test_set == Study.TestSet.FILTERED,
            new_only=study.scope == Study.Scope.NEW,
        )
        judged = judged_lists(study)[Entry.Role.TOP, run.pk]
        known = set(map(tuple, results.corpus.known_test_facts.tolist()))
        new = [place for place, each in enumerate(top) if (each.pair, each.relation) not in known]
        elsewhere, taken = settled_elsewhere(study, results.corpus.test), 0
        for place in new:
            own, other = judged[place], elsewhere.get((top[place].pair, top[place].relation_name))
            # The sample stays the study's own: others' verdicts are known, but no evidence.
            if other and own.right is None and not own.sampled and own.cohort is not None:
                judged[place], taken = own._replace(right=other.stated), taken + 1
        candidates, judged = [top[place] for place in new], [judged[place] for place in new]
        return cls(study, results, candidates, judged, taken)

    @property
    def scores(self) -> list[float]:
        return [each.score for each in self.candidates]

    @property
    def simulated(self) -> bool:
        return any(each.simulated for each in self.judged)
