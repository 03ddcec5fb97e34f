"""Blind answers: giving them, revising them, and the lock that ends revision."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from annotation.judging.ledger import Applied, Ledger, Submission, apply
from annotation.judging.models import Judgement, Member, Seat, Study, Task, Verdict
from annotation.judging.queue import new_seat
from modeling.errors import InputError


def member_of(study: Study, user: User) -> Member:
    if member := study.members.filter(user=user).first():
        return member
    raise InputError(f"{user} is not an annotator of the study “{study}”.")


@transaction.atomic
def record_answers(member: Member, submissions: Sequence[Submission]) -> Applied:
    applied = apply(partial(_answer, member), member.study, member.user, submissions)
    if added := applied.added:
        first_answers = sum(judgement.kind == Judgement.Kind.ANSWER for judgement in added)
        member.answered += first_answers
        Member.objects.filter(pk=member.pk).update(
            answered=F("answered") + first_answers,
            researcher=True if member.user.is_staff else F("researcher"),
        )
    return applied


@contextmanager
def disclosure(study: Study, user: User) -> Iterator[None]:
    """Wrap whatever shows a user something that depends on their partners' answers.

    It locks the user's answer on every item that has both. Locking comes last, so that it
    covers an answer that arrived meanwhile, and comes after a refusal too, whose message may tell.
    """
    try:
        yield
    finally:
        seats = Seat.objects.filter(member__study=study, member__user=user, locked=False)
        with transaction.atomic():
            study.lock()
            seats.exclude(task__state=Task.State.OPEN).update(locked=True)


def _answer(member: Member, ledger: Ledger, task: Task, submission: Submission) -> None:
    if submission.verdict not in Verdict.values:
        raise InputError("An answer is yes, no or unsure.")
    seat = _seat_for(member, task, ledger.seats[task.pk])
    if seat is None:
        if not submission.from_sheet:
            raise InputError(f"Item {task.pk} needs no further answer: others have judged it.")
        ledger.surplus += 1
        return
    # A sheet without a note leaves the one typed at the desk.
    note = submission.plain_note or (seat.note if submission.from_sheet else "")
    if submission.verdict == seat.answer and (seat.locked or note == seat.note):
        return
    if seat.locked:
        raise InputError(
            f"Your answer to item {task.pk} is locked as “{seat.answer}”, since you have seen "
            "how it compares. If the item is in dispute, change your stance there."
        )
    kind = Judgement.Kind.REVISION if seat.answer else Judgement.Kind.ANSWER
    ledger.record(task, kind, submission)
    if submission.verdict != seat.answer:
        seat.answer = seat.stance = submission.verdict
        seat.informed = task.item_id in ledger.items_seen_elsewhere
        ledger.review(task)
    seat.note = note


def _seat_for(member: Member, task: Task, seats: list[Seat]) -> Seat | None:
    for seat in seats:
        if seat.member_id == member.pk:
            return seat
    if task.free_seats:
        seats.append(new_seat(task, member))
        return seats[-1]
    # An answer in hand is worth more than somebody else's claim.
    for seat in seats:
        if not seat.answer:
            seat.member, seat.claimed_at = member, timezone.now()
            return seat
    return None
