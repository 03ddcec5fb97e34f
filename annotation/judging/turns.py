"""One turn at the desk: an answer goes in, and the next item comes out."""

from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from django.contrib.auth.models import User

from annotation.judging import queue
from annotation.judging.answers import record_answers
from annotation.judging.ledger import Submission
from annotation.judging.models import Guideline, Member, Seat, Study


class Turn(NamedTuple):
    member: Member
    seat: Seat | None
    stored: bool = False
    held_by_others: int = 0  # Counted only if there is no seat.


def take_turn(study_id: int, user: User, submission: Submission | None = None) -> Turn:
    """Raises ObjectDoesNotExist unless the user is one of that study's annotators."""
    member = Member(study=Study(pk=study_id), user=user)
    with member.locked():  # One transaction, whose lock also loads the study and the member.
        if member.left_at:
            raise Member.DoesNotExist
        added, _, claims = record_answers(member, [submission]) if submission else ([], 0, 0)
        seat = queue.claim_next(member, holds_none=claims > 0)
    stored = bool(added)
    member.study.guideline = _guideline(member.study.guideline_id, member.study.created_at)
    if seat:
        seat.task.item.guideline = member.study.guideline
        return Turn(member, seat, stored)
    member.refresh_from_db(fields=["share"])  # This very answer may have met a target.
    return Turn(member, None, stored, queue.held_by_others(member))


@lru_cache(maxsize=32)
def _guideline(guideline: int, study_created_at: datetime) -> Guideline:
    """A version never changes. The time tells apart one that has its id in a restored database."""
    return Guideline.objects.get(pk=guideline)
