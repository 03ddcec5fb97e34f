"""Who judges a study, and who is invited to."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from operator import attrgetter

from django.conf import settings
from django.db import models

from annotation.judging.models.studies import Study
from modeling.experiments import rows

_PROGRESS = ("researcher", "answered", "pace", "passed")
_progress = attrgetter(*_PROGRESS)


class Member(models.Model):
    """An annotator's place in a study."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="memberships")
    researcher = models.BooleanField(default=False)  # Could see the runs when answering.
    left_at = models.DateTimeField(null=True)  # Their answers stay.
    # The rest is kept up to date, so that the desk need not count or rescan anything.
    answered = models.PositiveIntegerField(default=0)
    share = models.PositiveIntegerField(default=0)  # The answers that fall to them.
    pace = models.FloatField(null=True)  # Seconds for an answer, of late.
    passed = models.FloatField(default=0)  # No task before this position has a seat for them.

    is_locked = False

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "user"], name="member_once")]

    def __str__(self) -> str:
        return f"{self.user} in the study {self.study}"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The study's lock. It refreshes this member, and at its end saves their progress.

        The study and the user are enough to identify the member.
        """
        if self.is_locked:
            yield
            return
        with self.study.locked():
            rows.refresh(self, _member(self.study_id, self.user_id))
            before, self.is_locked = _progress(self), True
            try:
                yield
            finally:
                self.is_locked = False
            if _progress(self) != before:
                rows.write(rows.updating([self], *_PROGRESS))

    @property
    def to_answer(self) -> int:
        return 0 if self.left_at else max(self.share - self.answered, 0)

    @property
    def seconds_left(self) -> float | None:
        return self.pace and self.pace * self.to_answer


@rows.prepared
def _member(study: int, user: int) -> models.QuerySet[Member]:
    return Member.objects.filter(study=study, user=user)


def new_secret() -> str:
    return secrets.token_urlsafe(24)


class Invitation(models.Model):
    """A link that makes one person an annotator of a study."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="invitations")
    secret = models.CharField(max_length=64, unique=True, default=new_secret)
    expires_at = models.DateTimeField()
    accepted_by = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Invitation {self.secret[:6]}…"
