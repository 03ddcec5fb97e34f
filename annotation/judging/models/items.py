"""What is asked. Items belong to a corpus, and any number of runs and studies share them."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from modeling.experiments.models import Corpus


class Verdict(models.TextChoices):
    YES = "yes"
    NO = "no"
    UNSURE = "unsure"


DECISIVE = (Verdict.YES, Verdict.NO)


class Guideline(models.Model):
    """One version of a corpus's instructions. Verdicts carry over only within a version."""

    FIRST_TEXT = (
        "Answer yes if at least one sentence states the relation between the two marked "
        "entities, in that direction, or leaves a reader in no doubt of it.\n\n"
        "Answer no if none does, even if you know the fact to be true.\n\n"
        "Answer unsure if you cannot tell. The item then goes to discussion."
    )

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="guidelines")
    version = models.PositiveIntegerField()
    text = models.TextField()
    # For each relation that has them, a "claim" with {head} and {tail}, and a "definition".
    wordings = models.JSONField(default=dict)
    created_at = models.DateTimeField("created", default=timezone.now)
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["corpus", "version"], name="guideline_version")
        ]

    def __str__(self) -> str:
        return f"Guideline version {self.version}"


class Item(models.Model):
    """Does at least one of these sentences state this relation between these two entities?"""

    guideline = models.ForeignKey(Guideline, models.CASCADE, related_name="items")
    key = models.CharField(max_length=64)  # A hash of the triple and the sentences.
    head_id = models.TextField()
    tail_id = models.TextField()
    head = models.TextField()
    tail = models.TextField()
    relation = models.TextField()
    sentences = models.JSONField()  # A list of modeling.corpus.store.Sentence.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["guideline", "key"], name="item_by_content")]

    def __str__(self) -> str:
        return f"{self.head}, {self.relation}, {self.tail}"
