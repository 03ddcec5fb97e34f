"""Annotators joining and leaving a study."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import Count, QuerySet
from django.utils import timezone

from annotation.judging.models import ANSWERS_PER_ITEM, Invitation, Member, Seat, Study, Task
from annotation.judging.queue import CLAIM_LASTS
from modeling.errors import InputError

INVITATION_LASTS = timedelta(days=14)
MAX_INVITATIONS = 100


def add_member(study: Study, user: User) -> Member:
    """One who had left comes back with their answers."""
    with study.locked():
        study.check_open()
        member, _ = study.members.update_or_create(user=user, defaults={"left_at": None})
        reshare(study)
    return member


def remove_member(member: Member) -> None:
    """Their answers stay and count. The rest of their share goes to the others."""
    with member.locked():
        member.study.check_open()
        member.left_at = member.left_at or timezone.now()
        member.save(update_fields=["left_at"])
        member.seats.filter(answer="").update(claimed_at=timezone.now() - CLAIM_LASTS)
        reshare(member.study)


def reshare(study: Study) -> None:
    """Divides the missing answers among the annotators, by how many each could still give."""
    served = study.tasks.filter(state=Task.State.OPEN, position__lt=study.horizon)
    members = list(study.members.filter(left_at=None))
    missing, open_to = _missing(served.filter(expected=""), members)
    _, checks = _missing(served.exclude(expected=""), members)
    answered = _answers_to(study.tasks.all())  # `Member.answered` lags while answers are stored.
    part = min(missing / (sum(open_to) or 1), 1)
    for member, items, own_checks in zip(members, open_to, checks, strict=True):
        member.share = answered[member.pk] + round(items * part) + own_checks
    Member.objects.bulk_update(members, ["share"])


def _missing(tasks: QuerySet[Task], members: Sequence[Member]) -> tuple[int, list[int]]:
    """How many answers the tasks lack, and how many of them each member has not answered."""
    given, count = _answers_to(tasks), tasks.count()
    return count * ANSWERS_PER_ITEM - given.total(), [count - given[each.pk] for each in members]


def _answers_to(tasks: QuerySet[Task]) -> Counter[int]:
    answers = Seat.objects.filter(task__in=tasks).exclude(answer="").values_list("member")
    return Counter(dict(answers.annotate(Count("pk"))))


def invite(study: Study) -> Invitation:
    with study.locked():
        study.check_open()
        if open_invitations().filter(study=study).count() >= MAX_INVITATIONS:
            raise InputError(f"A study may have at most {MAX_INVITATIONS} open invitations.")
        return study.invitations.create(expires_at=timezone.now() + INVITATION_LASTS)


def withdraw(invitation: Invitation) -> None:
    Invitation.objects.filter(pk=invitation.pk).update(expires_at=timezone.now())


def open_invitations() -> QuerySet[Invitation]:
    unused = Invitation.objects.filter(accepted_by=None, expires_at__gt=timezone.now())
    return unused.filter(study__closed_at=None).order_by("pk")


def accept(invitation: Invitation, user: User) -> Member:
    """A user who is not stored yet is stored only if the invitation holds."""
    study = invitation.study
    with study.locked():
        if not open_invitations().filter(pk=invitation.pk).exists():
            raise InputError("This invitation has been used or withdrawn, or has expired.")
        if user.pk is None:
            user.save()
        elif member := study.members.filter(user=user, left_at=None).first():
            return member  # The link stays good for whomever it was meant.
        invitation.accepted_by = add_member(study, user)
        invitation.save(update_fields=["accepted_by"])
        return invitation.accepted_by
