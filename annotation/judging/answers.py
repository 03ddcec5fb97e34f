"""Blind answers: giving them, revising them, and the lock that ends revision."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from annotation.judging.ledger import Applied, Ledger, Submission, apply
from annotation.judging.models import Judgement, Member, Seat, Study, Task, Verdict
from annotation.judging.queue import new_seat
from modeling.errors import InputError

_PACE_MEMORY = 20  # Answers.
_BREAK_SECONDS = 300  # An item that stays longer says nothing of the pace.


def member_of(study: Study, user: User) -> Member:
    if member := study.members.filter(user=user, left_at=None).first():
        return member
    raise InputError(f"{user} is not an annotator of the study “{study}”.")


def record_answers(member: Member, submissions: Sequence[Submission]) -> Applied:
    submissions = [
        replace(each, support=None) if each.support and each.verdict != Verdict.YES else each
        for each in submissions
    ]
    with member.locked():
        if member.left_at:
            raise InputError(f"{member.user} has left the study “{member.study}”.")
        applied = apply(partial(_answer, member), member.study, member.user, submissions)
        for judgement in applied.added:
            member.researcher |= member.user.is_staff
            if judgement.kind == Judgement.Kind.ANSWER:
                _count(member, judgement.milliseconds)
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
        with study.locked():
            Seat.objects.filter(member__study=study, member__user=user).lock_compared()


@contextmanager
def disclosures(studies: QuerySet[Study], reader: User | None) -> Iterator[None]:
    """Likewise for what rests on several studies' verdicts. A command has no reader."""
    with ExitStack() as entered:
        if reader:
            for study in studies.filter(members__user=reader, closed_at=None):
                entered.enter_context(disclosure(study, reader))
        yield


def _answer(member: Member, ledger: Ledger, task: Task, submission: Submission) -> None:
    if submission.verdict not in Verdict.values:
        raise InputError("An answer is yes, no or unsure.")
    seats = ledger.seats[task.pk]
    ledger.claims += any(seat.member_id == member.pk and not seat.answer for seat in seats)
    seat = _seat_for(member, task, seats)
    if seat is None:
        if not submission.from_sheet:
            raise InputError(f"Item {task.pk} needs no further answer: others have judged it.")
        ledger.surplus += 1
        return
    if seat.answer and ledger.is_repeat(submission):
        return
    note, support = submission.plain_note, submission.support
    if submission.from_sheet:  # What a sheet leaves out stays as it was given at the desk.
        note = note or seat.note
        support = support or (seat.support if submission.verdict == Verdict.YES else None)
    same = submission.verdict == seat.answer
    if same and (seat.locked or (note, support) == (seat.note, seat.support)):
        return
    if member.study.paused:
        raise InputError(f"The study “{member.study}” is paused.")
    if submission.support is not None and not 1 <= submission.support <= len(task.item.sentences):
        raise InputError(f"Item {task.pk} has no sentence {submission.support}.")
    if seat.locked:
        raise InputError(
            f"Your answer to item {task.pk} is locked as “{seat.answer}”, since you have seen "
            "how it compares. If the item is in dispute, change your stance there."
        )
    if seat.answer and ledger.is_stale(submission, seat.answer):
        raise InputError(
            f"You have answered item {task.pk} with “{seat.answer}” elsewhere in the meantime."
        )
    kind = Judgement.Kind.REVISION if seat.answer else Judgement.Kind.ANSWER
    ledger.record(task, kind, submission)
    if not same:
        seat.answer = seat.stance = submission.verdict
        seat.informed = task.item_id in ledger.items_seen_elsewhere
        ledger.review(task)
    seat.note, seat.support = note, support


def _count(member: Member, milliseconds: int | None) -> None:
    member.answered += 1
    if milliseconds and (seconds := milliseconds / 1000) < _BREAK_SECONDS:
        pace = member.pace or seconds
        member.pace = pace + (seconds - pace) / min(member.answered, _PACE_MEMORY)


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
