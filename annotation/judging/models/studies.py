"""A study: who judges which items, and what each item counts towards."""

from django.conf import settings
from django.db import models
from django.db.models import Q

from annotation.judging.models.items import DECISIVE, Guideline, Item, Verdict
from modeling.errors import InputError
from modeling.experiments.models import Corpus, Run
from modeling.experiments.naming import Named
from modeling.metrics import POPULATIONS

ANSWERS_PER_ITEM = 2


class Study(Named):
    class Kind(models.TextChoices):
        FACTS = "facts", "Facts: manual P@N"
        SELECTOR = "selector", "Selector: accuracy of sentence selection"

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
    own_items = models.PositiveIntegerField(default=0)  # Kept, so that the desk need not count.
    closed_at = models.DateTimeField("closed", null=True)

    class Meta:
        verbose_name_plural = "studies"

    def lock(self) -> None:
        """Keeps other writers out until the transaction ends, and refreshes `closed_at`.

        PostgreSQL locks the row. SQLite's IMMEDIATE transactions already exclude each other.
        """
        row = Study.objects.filter(pk=self.pk).select_for_update(no_key=True)
        self.closed_at = row.values_list("closed_at", flat=True).get()

    def check_open(self) -> None:
        if self.closed_at:
            raise InputError(f"The study “{self.name}” is closed.")


class StudyRun(models.Model):
    study = models.ForeignKey(Study, models.CASCADE)
    run = models.ForeignKey(Run, models.PROTECT)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "run"], name="run_joins_once")]

    def __str__(self) -> str:
        return f"{self.run} in the study {self.study}"


class Member(models.Model):
    """An annotator's place in a study."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="memberships")
    researcher = models.BooleanField(default=False)  # Could see the runs when answering.
    answered = models.PositiveIntegerField(default=0)
    # No task up to this id has a free seat for the member, so the queue is never rescanned.
    passed = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "user"], name="member_once")]

    def __str__(self) -> str:
        return f"{self.user} in the study {self.study}"

    @property
    def share(self) -> int:
        """How many answers fall to this member if all work equally."""
        even = -(-self.study.own_items * ANSWERS_PER_ITEM // self.study.members.count())
        return max(even, self.answered)


class Task(models.Model):
    """An item in one study. Ids are dealt in the seeded order of the queue, and show nothing."""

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
    free_seats = models.PositiveSmallIntegerField(default=ANSWERS_PER_ITEM)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    verdict = models.CharField(max_length=10, choices=Verdict, blank=True)
    basis = models.CharField(max_length=20, choices=Basis, blank=True)
    settled_at = models.DateTimeField(null=True)
    inherited_from = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    simulated = models.BooleanField(default=False)  # Some judgement of it is not a person's.

    class Meta:
        indexes = [
            models.Index(fields=["study", "id"], name="queue", condition=Q(free_seats__gt=0)),
            models.Index(fields=["study", "id"], name="disputes", condition=Q(state="disputed")),
        ]
        constraints = [
            models.UniqueConstraint(fields=["study", "item"], name="item_once_per_study"),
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

    task = models.ForeignKey(Task, models.CASCADE, related_name="entries")
    role = models.CharField(max_length=20, choices=Role)
    run = models.ForeignKey(Run, models.DO_NOTHING, null=True, related_name="+")  # See StudyRun.
    rank = models.PositiveIntegerField(null=True)
    gold = models.BooleanField(default=False)
    tied_with_next = models.BooleanField(default=False)
    decision = models.PositiveSmallIntegerField(null=True)  # modeling.predictions.Decision

    def __str__(self) -> str:
        return self.get_role_display()
