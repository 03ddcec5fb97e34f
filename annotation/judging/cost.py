"""What a study would cost, before it is opened."""

from collections import Counter
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from django.db.models import Avg

from annotation.judging.design import Design
from annotation.judging.enrolment import inheritable
from annotation.judging.models import ANSWERS_PER_ITEM, Member
from annotation.stats.stopping import planned_share
from modeling.experiments.models import Run

ASSUMED_PACE = 20.0  # Seconds for an answer, until someone has judged the corpus.
_ANSWERS_FOR_A_PACE = 20


class Cost(NamedTuple):
    listed: int  # Judging each list by itself would take this many items.
    items: int
    settled: int
    to_judge: int  # With a target, about the most that can be needed.
    answers: int
    hours: float  # Of all annotators together.
    pace: float
    pace_measured: bool


def cost_of(runs: Sequence[Run], design: Design) -> Cost:
    study, plan = design.draft(runs)
    settled = inheritable(study, {item.key for item in plan.items.values()})
    to_judge = len(plan.items) - len(settled)
    if design.target:
        lengths = Counter(reason.fields["run_id"] for reason in plan.reasons)
        unsettled = (each for each in plan.reasons if plan.items[each.question].key not in settled)
        sizes = Counter(reason.fields["run_id"] for reason in unsettled)
        lists = [(length, sizes[run]) for run, length in lengths.items()]
        to_judge = ceil(to_judge * planned_share(lists, design.target))
    timed = Member.objects.filter(study__corpus=study.corpus, answered__gte=_ANSWERS_FOR_A_PACE)
    measured = timed.aggregate(pace=Avg("pace"))["pace"]
    answers, pace = to_judge * ANSWERS_PER_ITEM, measured or ASSUMED_PACE
    return Cost(
        listed=len(plan.reasons),
        items=len(plan.items),
        settled=len(settled),
        to_judge=to_judge,
        answers=answers,
        hours=answers * pace / 3600,
        pace=pace,
        pace_measured=measured is not None,
    )
