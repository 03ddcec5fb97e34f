"""What people said: the full history, and where each annotator now stands."""

from typing import Any, NoReturn

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.judging.models.items import Verdict
from annotation.judging.models.people import Member
from annotation.judging.models.tasks import ANSWERS_PER_ITEM, Task


class Seats(models.QuerySet["Seat"]):
    def lock_compared(self) -> None:
        """Check items lock too, or they would be the ones left open to revision."""
        compared = ~Q(task__state=Task.State.OPEN) | ~Q(task__expected="")
        self.filter(compared, locked=False).exclude(answer="").update(locked=True)


class Seat(models.Model):
    """One of a task's two places: a claim until its annotator has answered."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="seats", db_index=False)
    # A member's answers go only with the whole study, which any judgement prevents.
    member = models.ForeignKey(Member, models.RESTRICT, related_name="seats", db_index=False)
    number = models.PositiveSmallIntegerField(null=True)  # A check item seats everyone.
    claimed_at = models.DateTimeField(default=timezone.now)
    answer = models.CharField(max_length=10, choices=Verdict, blank=True)  # The blind one.
    note = models.TextField(blank=True)
    support = models.PositiveIntegerField(null=True)  # The sentence behind a yes, from 1.
    locked = models.BooleanField(default=False)
    stance = models.CharField(max_length=10, choices=Verdict, blank=True)  # After discussion.
    # Answered after another study had shown the annotator a partner's answer to the same item.
    informed = models.BooleanField(default=False)

    objects = Seats.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["member", "claimed_at"], name="seats_in_order"),
            models.Index(fields=["member"], name="claims", condition=Q(answer="")),
        ]
        constraints = [
            models.UniqueConstraint(fields=["task", "number"], name="one_annotator_per_seat"),
            models.UniqueConstraint(fields=["task", "member"], name="one_seat_per_annotator"),
            models.CheckConstraint(
                name="two_seats_per_item", condition=Q(number__range=(1, ANSWERS_PER_ITEM))
            ),
        ]

    def __str__(self) -> str:
        return f"Seat {self.number} of item {self.task_id}"


def _refuse_change(*args: Any, **kwargs: Any) -> NoReturn:
    raise TypeError("Judgements are append-only.")


class History(models.QuerySet["Judgement"]):
    update = delete = bulk_update = _refuse_change


class Judgement(models.Model):
    """One thing that one person said about a task. Rows are only ever added."""

    class Kind(models.TextChoices):
        ANSWER = "answer", "answered"
        REVISION = "revision", "revised their answer to"
        STANCE = "stance", "now says"
        COMMENT = "comment", "commented"
        DECISION = "decision", "decided"
        REOPENING = "reopening", "reopened the item"

    task = models.ForeignKey(Task, models.PROTECT, related_name="history")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    verdict = models.CharField(max_length=10, choices=Verdict, blank=True)
    note = models.TextField(blank=True)
    support = models.PositiveIntegerField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    milliseconds = models.PositiveIntegerField(null=True)  # Unknown for sheets.
    token = models.UUIDField(null=True)  # Of the form or sheet that it came from.
    simulated = models.BooleanField(default=False)

    objects = History.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"A judgement of item {self.task_id}"

    def save(self, **options: Any) -> None:
        if self.pk:
            _refuse_change()
        super().save(**options)

    delete = _refuse_change
