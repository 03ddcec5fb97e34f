"""Simulated answers for the demo's studies, with a little of each kind of work left over."""

import random

from django.contrib.auth.models import User
from django.db.models import Q

from annotation.judging.answers import record_answers
from annotation.judging.ledger import Submission
from annotation.judging.models import Study, Task, Verdict
from annotation.judging.resolution import decide
from dsre_app.demo.sample import states

_FILLED_TOP = 100  # What is left lies below this rank, so that the tables start with figures.
_LEFT_TO_JUDGE = 8
_LEFT_IN_DISPUTE = 3
_ERROR_RATE = 0.04


def prefill(study: Study, researcher: User) -> None:
    newcomer, partner = study.members.order_by("pk")
    tasks = study.tasks.filter(state=Task.State.OPEN).order_by("position")
    truth = {
        task.pk: any(states(sentence, task.item.relation) for sentence in task.item.sentences)
        for task in tasks.select_related("item")
    }
    headline = tasks.filter(Q(entries__rank__lte=_FILLED_TOP) | Q(entries__rank=None))
    spare = sorted(truth.keys() - set(headline.values_list("pk", flat=True)))
    disputed, unjudged = spare[:_LEFT_IN_DISPUTE], spare[_LEFT_IN_DISPUTE:][:_LEFT_TO_JUDGE]
    chance = random.Random(study.seed)

    def slips(task_id: int) -> bool:
        return task_id not in disputed + unjudged and chance.random() < _ERROR_RATE

    def submission(task_id: int, *, wrong: bool = False) -> Submission:
        verdict = Verdict.YES if truth[task_id] != wrong else Verdict.NO
        return Submission(task_id, verdict, simulated=True)

    record_answers(partner, [submission(each, wrong=slips(each)) for each in truth])
    answered = (each for each in truth if each not in unjudged)
    record_answers(newcomer, [submission(i, wrong=i in disputed or slips(i)) for i in answered])
    to_decide = study.tasks.filter(state=Task.State.DISPUTED).exclude(pk__in=disputed)
    decide(study, researcher, [submission(task.pk) for task in to_decide])
