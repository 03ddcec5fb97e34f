"""After both blind answers: discussion, adjudication and reopening."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotation.judging.answers import disclosure
from annotation.judging.ledger import Applied, Ledger, Rule, Submission, apply, set_outcome
from annotation.judging.members import reshare
from annotation.judging.models import ANSWERS_PER_ITEM, Judgement, Study, Task
from annotation.judging.models.items import DECISIVE
from modeling.errors import InputError


def may_decide(study: Study, user: User) -> bool:
    return user.is_staff or user.pk == study.adjudicator_id


def visible_to(study: Study, user: User) -> QuerySet[Task]:
    """The tasks whose answers the user may see, inside a `disclosure`."""
    tasks = study.tasks.exclude(state=Task.State.OPEN).order_by("position", "pk")
    return tasks if may_decide(study, user) else tasks.filter(seats__member__user=user)


def disputes_for(study: Study, user: User) -> QuerySet[Task]:
    return visible_to(study, user).filter(state=Task.State.DISPUTED)


def discuss(study: Study, user: User, submission: Submission) -> None:
    """A comment, with a new stance if the submission has a verdict."""
    with disclosure(study, user):
        apply(_discuss, study, user, [submission])


def decide(study: Study, user: User, submissions: Sequence[Submission]) -> Applied:
    if not may_decide(study, user):
        raise InputError(f"{user} is neither a researcher nor the adjudicator of “{study}”.")
    with disclosure(study, user):
        return apply(_decide, study, user, submissions)


def reopen(study: Study, user: User, submission: Submission) -> None:
    if not user.is_staff:
        raise InputError("Only a researcher can reopen an item.")
    with disclosure(study, user), study.locked():
        if apply(_reopen, study, user, [submission]).added:
            reshare(study)


def _unless_repeated(rule: Rule) -> Rule:
    def once(ledger: Ledger, task: Task, submission: Submission) -> None:
        if not ledger.is_repeat(submission):
            rule(ledger, task, submission)

    return once


@_unless_repeated
def _discuss(ledger: Ledger, task: Task, submission: Submission) -> None:
    if not visible_to(ledger.study, ledger.user).filter(pk=task.pk).exists():
        raise InputError(f"Item {task.pk} is not open for you to discuss.")
    seat = next((s for s in ledger.seats[task.pk] if s.member.user_id == ledger.user.pk), None)
    if not submission.verdict:
        if not submission.plain_note:
            raise InputError("The comment is empty.")
        ledger.record(task, Judgement.Kind.COMMENT, submission)
    elif seat is None:
        raise InputError("Only an item's two annotators take a stance on it.")
    elif task.state == Task.State.SETTLED and submission.verdict != seat.stance:
        raise InputError(f"Item {task.pk} has been settled as “{task.verdict}” in the meantime.")
    elif submission.verdict != seat.stance or submission.plain_note:
        ledger.record(task, Judgement.Kind.STANCE, submission)
        seat.stance, seat.locked = submission.verdict, True
        ledger.review(task)


@_unless_repeated
def _decide(ledger: Ledger, task: Task, submission: Submission) -> None:
    if submission.verdict not in DECISIVE:
        raise InputError("A final verdict is yes or no.")
    if task.state == Task.State.OPEN:
        raise InputError(f"Item {task.pk} does not have its two answers yet.")
    if task.state == Task.State.DISPUTED:
        ledger.record(task, Judgement.Kind.DECISION, submission)
        set_outcome(task, Task.State.SETTLED, submission.verdict, Task.Basis.ADJUDICATION)
    elif submission.verdict != task.verdict:
        raise InputError(
            f"Item {task.pk} is settled as “{task.verdict}”. A researcher can reopen it."
        )
    elif submission.plain_note and not submission.from_sheet:
        ledger.record(task, Judgement.Kind.COMMENT, submission)


@_unless_repeated
def _reopen(ledger: Ledger, task: Task, submission: Submission) -> None:
    if task.state != Task.State.SETTLED:
        raise InputError(f"Item {task.pk} is not settled.")
    if not submission.plain_note:
        raise InputError("Give a reason for reopening the item.")
    ledger.record(task, Judgement.Kind.REOPENING, submission)
    if task.basis == Task.Basis.INHERITANCE:
        # Nobody in this study has answered it, so it heads the queue.
        set_outcome(task, Task.State.OPEN)
        task.position, task.free_seats = 0, ANSWERS_PER_ITEM
        ledger.study.members.update(passed=0)
    else:
        set_outcome(task, Task.State.DISPUTED)
        for seat in ledger.seats[task.pk]:
            seat.stance = ""
