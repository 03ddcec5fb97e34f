"""Sharing out a study's items, so that each gets two annotators and no more."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotation.judging.models import Member, Seat, Task
from annotation.judging.models.studies import ANSWERS_PER_ITEM

CLAIM_LASTS = timedelta(minutes=15)


@transaction.atomic
def claim_next(member: Member) -> Seat | None:
    """The unanswered seat that the member now holds, if there is one to be had."""
    member.study.lock()
    if member.study.closed_at:
        return None
    seat = _first(member.seats.filter(answer="")) or _abandoned(member) or _free(member)
    if seat:
        seat.member, seat.claimed_at = member, timezone.now()
        seat.save()
    return seat


def held_by_others(member: Member) -> QuerySet[Seat]:
    """Claims that this member could take over once they expire."""
    claims = Seat.objects.filter(member__study=member.study, answer="", task__free_seats=0)
    return claims.filter(~Exists(member.seats.filter(task=OuterRef("task"))))


def unanswered_by(member: Member) -> QuerySet[Task]:
    answered = member.seats.filter(task=OuterRef("pk")).exclude(answer="")
    return member.study.tasks.filter(~Exists(answered), state=Task.State.OPEN)


def previous_answer(member: Member, before: Seat | None) -> int | None:
    """The task that "back" leads to."""
    seats = member.seats.exclude(answer="").order_by("-claimed_at")
    if before:
        seats = seats.filter(claimed_at__lt=before.claimed_at)
    return seats.values_list("task_id", flat=True).first()


def new_seat(task: Task, member: Member) -> Seat:
    """Takes one of the task's free seats. The caller saves both."""
    task.free_seats -= 1
    return Seat(task=task, member=member, number=ANSWERS_PER_ITEM - task.free_seats)


def _abandoned(member: Member) -> Seat | None:
    return _first(held_by_others(member).filter(claimed_at__lt=timezone.now() - CLAIM_LASTS))


def _free(member: Member) -> Seat | None:
    stored = Member.objects.filter(pk=member.pk)
    task = (
        member.study.tasks.filter(free_seats__gt=0, pk__gt=stored.values("passed")[:1])
        .filter(~Exists(member.seats.filter(task=OuterRef("pk"))))
        .select_related("item")
        .order_by("pk")
        .first()
    )
    if task is None:
        return None
    seat = new_seat(task, member)
    task.save(update_fields=["free_seats"])
    stored.update(passed=task.pk)
    return seat


def _first(claims: QuerySet[Seat]) -> Seat | None:
    # Unordered, so that the database reads the small index of claims and nothing else.
    return next(iter(claims.select_related("task__item")[:1]), None)
