"""A study: its design, its runs and how far it is open."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import models, transaction

from annotation.judging.models.items import Guideline
from modeling.errors import InputError
from modeling.experiments import rows
from modeling.experiments.models import Corpus, Run
from modeling.experiments.naming import Named
from modeling.metrics import POPULATIONS


class Study(Named):
    class Kind(models.TextChoices):
        FACTS = "facts", "Facts: manual P@N"
        SELECTOR = "selector", "Selector: accuracy of sentence selection"
        TRAINING = "training", "Training: wrong labels and missing facts"

    class Scope(models.TextChoices):
        ALL = "all", "All predictions"
        NEW = "new", "Only facts that the knowledge base lacks"

    class TestSet(models.TextChoices):
        FULL = "full", POPULATIONS["full"]
        FILTERED = "filtered", POPULATIONS["filtered"]

    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="studies")
    guideline = models.ForeignKey(Guideline, models.PROTECT, related_name="+")
    runs = models.ManyToManyField(Run, through="StudyRun", related_name="studies")
    kind = models.CharField(max_length=10, choices=Kind)
    scope = models.CharField(max_length=10, choices=Scope)
    test_set = models.CharField(max_length=10, choices=TestSet)
    top = models.PositiveIntegerField("top N")
    seed = models.BigIntegerField()
    fresh = models.BooleanField()
    adjudicator = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    target = models.FloatField(null=True)  # Half the width of each interval at the top N.
    horizon = models.FloatField(default=1)  # The queue serves the positions before it.
    next_look = models.FloatField(null=True)  # The position at which the target is next checked.
    target_met_at = models.DateTimeField(null=True)
    paused = models.BooleanField(default=False)
    closed_at = models.DateTimeField("closed", null=True)

    STATUSES = ("open", "target met", "paused", "closed")
    is_locked = False

    class Meta:
        verbose_name_plural = "studies"

    @property
    def status(self) -> str:
        if self.closed_at:
            return "closed"
        return "paused" if self.paused else "target met" if self.target_met_at else "open"

    @property
    def awaits_disputes(self) -> bool:
        """The queue has stopped, since settling them may be enough to meet the target."""
        return self.next_look == self.horizon and not self.target_met_at

    @contextmanager
    def locked(self) -> Iterator[None]:
        """A transaction that keeps other writers out, and starts by refreshing this study.

        PostgreSQL locks the row. SQLite's IMMEDIATE transactions already exclude each other.
        """
        if self.is_locked:
            yield
            return
        with transaction.atomic():
            rows.refresh(self, _locking(self.pk))
            self.is_locked = True
            try:
                yield
            finally:
                self.is_locked = False

    def check_open(self) -> None:
        if self.closed_at:
            raise InputError(f"The study “{self.name}” is closed.")


@rows.prepared
def _locking(study: int) -> models.QuerySet[Study]:
    return Study.objects.filter(pk=study).select_for_update(no_key=True)


class StudyRun(models.Model):
    study = models.ForeignKey(Study, models.CASCADE)
    run = models.ForeignKey(Run, models.PROTECT)
    cohort = models.PositiveSmallIntegerField(default=0)  # Of the tasks that it brought.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "run"], name="run_joins_once")]

    def __str__(self) -> str:
        return f"{self.run} in the study {self.study}"
