"""What people do in a study, in a word each."""

from uuid import uuid4

from django.urls import reverse

from annotation.judging.answers import member_of, record_answers
from annotation.judging.ledger import Submission
from annotation.judging.queue import claim_next
from tests.samples import is_birth


def task_of(study, person):
    return study.tasks.get(item__head=f"Person{person}")


def answer(study, user, task, verdict, **details):
    record_answers(member_of(study, user), [Submission(task.pk, verdict, **details)])
    task.refresh_from_db()
    return task


def both_answer(study, person, *verdicts):
    task = task_of(study, person)
    for member, verdict in zip(study.members.order_by("pk"), verdicts, strict=False):
        answer(study, member.user, task, verdict)
    return task


def truth(task):
    return "yes" if any(is_birth(each["text"]) for each in task.item.sentences) else "no"


def judge_truthfully(study, simulated=False):
    tasks = list(study.tasks.filter(state="open"))
    for member in study.members.all():
        record_answers(member, [Submission(t.pk, truth(t), simulated=simulated) for t in tasks])


def submit(client, study, task_id, verdict, **fields):
    """As the desk does it."""
    form = {"verdict": verdict, "token": uuid4(), **fields}
    address = reverse("answer", args=[study.pk, task_id])
    return client.post(address, form, headers={"HX-Request": "true"})


def act(client, task, action, verdict="", note="", token=None):
    form = {"verdict": verdict, "note": note, "token": token or uuid4()}
    response = client.post(reverse("act", args=[task.study_id, task.pk, action]), form)
    task.refresh_from_db()
    return response


def queue_of(study):
    return list(study.tasks.order_by("position").values_list("pk", flat=True))


def work_through(study, user, verdict=truth):
    """Answers whatever the queue serves, and returns those tasks."""
    member, served = member_of(study, user), []
    while seat := claim_next(member):
        served.append(answer(study, user, seat.task, verdict(seat.task)))
    return served
