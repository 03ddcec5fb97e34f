"""Sharing out a study's items, so that each gets two annotators and no more."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotation.judging.models import ANSWERS_PER_ITEM, Member, Seat, Task
from modeling.experiments import rows

CLAIM_LASTS = timedelta(minutes=15)
_ANSWERS_PER_SWEEP = 10  # Looking for abandoned claims after each would slow the desk.


def claim_next(member: Member, *, holds_none: bool = False) -> Seat | None:
    """The unanswered seat that the member now holds, if there is one to be had."""
    with member.locked():
        if member.left_at or member.study.paused or member.study.closed_at:
            return None
        if holds_none and member.answered % _ANSWERS_PER_SWEEP:
            return _free(member) or _claimed(member)
        return _claimed(member) or _free(member)


def held_by_others(member: Member) -> int:
    """How many claims this member could take over once they expire."""
    return len(_claims_open_to(member.pk, member.study_id, member.study.horizon))


def unanswered_by(member: Member) -> QuerySet[Task]:
    answered = member.seats.filter(task=OuterRef("pk")).exclude(answer="")
    served = member.study.tasks.filter(position__lt=member.study.horizon)
    return served.filter(~Exists(answered), state=Task.State.OPEN)


def answers_of(member: Member) -> QuerySet[Seat]:
    """The latest first."""
    return member.seats.exclude(answer="").order_by("-claimed_at")


def new_seat(task: Task, member: Member) -> Seat:
    """Takes one of the task's free seats. The caller saves both."""
    if task.expected:
        return Seat(task=task, member=member)
    task.free_seats -= 1
    return Seat(task=task, member=member, number=ANSWERS_PER_ITEM - task.free_seats)


def _claimed(member: Member) -> Seat | None:
    """The member's own claim, or else one that somebody has abandoned."""
    claims = _claims(member.study_id)
    own = (seat for seat in claims if seat.member_id == member.pk)
    seat = next((each for each in own if each.task.position < member.study.horizon), None)
    if seat is None and any(_expired(each) for each in claims):
        others = _claims_open_to(member.pk, member.study_id, member.study.horizon)
        seat = next(filter(_expired, others), None)
    if seat:
        seat.member, seat.claimed_at = member, timezone.now()
        rows.write(rows.updating([seat], "member_id", "claimed_at"))
    return seat


def _expired(claim: Seat) -> bool:
    return claim.claimed_at < timezone.now() - CLAIM_LASTS


def _free(member: Member) -> Seat | None:
    for task in _first_free(member.pk, member.study_id, member.passed, member.study.horizon):
        seat, member.passed = new_seat(task, member), task.position
        rows.write(rows.inserting([seat]), rows.updating([task], "free_seats"))
        return seat
    return None


@rows.prepared
def _claims(study: int) -> QuerySet[Seat]:
    return Seat.objects.filter(member__study=study, answer="")


@rows.prepared
def _claims_open_to(member: int, study: int, end: float) -> QuerySet[Seat]:
    claims = Seat.objects.filter(member__study=study, answer="")
    seated = Seat.objects.filter(member=member, task=OuterRef("task"))
    return claims.filter(~Exists(seated), task__free_seats=0, task__position__lt=end)


@rows.prepared
def _first_free(member: int, study: int, start: float, end: float) -> QuerySet[Task]:
    tasks = Task.objects.filter(study=study, free_seats__gt=0)
    seated = Seat.objects.filter(member=member, task=OuterRef("pk"))
    ahead = tasks.filter(~Exists(seated), position__gte=start, position__lt=end)
    return ahead.select_related("item").order_by("position")[:1]
