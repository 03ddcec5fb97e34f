"""A study's items, and what each counts towards."""

from django.db import models
from django.db.models import Q

from annotation.judging.models.items import DECISIVE, Item, Verdict
from annotation.judging.models.studies import Study
from modeling.experiments.models import Run

ANSWERS_PER_ITEM = 2


class Task(models.Model):
    """An item in one study. Its id is the item's number, drawn at random to show nothing."""

    class State(models.TextChoices):
        OPEN = "open"
        DISPUTED = "disputed"
        SETTLED = "settled"

    class Basis(models.TextChoices):
        AGREEMENT = "agreement", "by two equal answers"
        DISCUSSION = "discussion", "in discussion"
        ADJUDICATION = "adjudication", "by adjudication"
        INHERITANCE = "inheritance", "in an earlier study"

    study = models.ForeignKey(Study, models.CASCADE, related_name="tasks", db_index=False)
    item = models.ForeignKey(Item, models.PROTECT, related_name="tasks")
    position = models.FloatField(default=0)  # In the queue, from 0 up to 1.
    # Tasks that joined together are in random order among themselves, so that a prefix of a
    # cohort is a sample of it. Inherited tasks and check items are in none.
    cohort = models.PositiveSmallIntegerField(null=True)
    # A check item's known answer. It stays open, has no entries and is in no table.
    expected = models.CharField(max_length=10, choices=Verdict, blank=True)
    free_seats = models.PositiveSmallIntegerField(default=ANSWERS_PER_ITEM)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    verdict = models.CharField(max_length=10, choices=Verdict, blank=True)
    basis = models.CharField(max_length=20, choices=Basis, blank=True)
    settled_at = models.DateTimeField(null=True)
    inherited_from = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    by_researcher = models.BooleanField(default=False)  # Inherited from one who annotated.
    simulated = models.BooleanField(default=False)  # Some judgement of it is not a person's.

    class Meta:
        indexes = [
            models.Index(fields=["study", "position"], name="in_order"),
            models.Index(fields=["study", "position"], name="queue", condition=Q(free_seats__gt=0)),
            models.Index(
                fields=["study", "position"], name="disputes", condition=Q(state="disputed")
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["study", "item", "expected"], name="item_once_per_study"
            ),
            models.CheckConstraint(
                name="verdict_exactly_when_settled",
                condition=Q(state="settled", verdict__in=DECISIVE)
                | (~Q(state="settled") & Q(verdict="")),
            ),
        ]

    def __str__(self) -> str:
        return f"Item {self.pk}"


class Entry(models.Model):
    """One place of a task in the study's tables, frozen at the start. Annotators never see it."""

    class Role(models.TextChoices):
        TOP = "top", "A run's prediction, with the whole bag"
        SELECTED = "selected", "A run's prediction, with the sentences that it selected"
        DECISION = "decision", "A run's decision on a sampled sentence"
        DISTANT_SENTENCE = "distant_sentence", "A sampled sentence with its distant label"
        DISTANT_FACT = "distant_fact", "A sampled fact of the knowledge base, with the whole bag"
        DOUBT = "doubt", "A run's doubt of a training label or its absence, with the whole bag"

    task = models.ForeignKey(Task, models.CASCADE, related_name="entries")
    role = models.CharField(max_length=20, choices=Role)
    run = models.ForeignKey(Run, models.DO_NOTHING, null=True, related_name="+")  # See StudyRun.
    rank = models.PositiveIntegerField(null=True)
    gold = models.BooleanField(default=False)
    tied_with_next = models.BooleanField(default=False)
    decision = models.PositiveSmallIntegerField(null=True)  # modeling.predictions.Decision

    def __str__(self) -> str:
        return self.get_role_display()
