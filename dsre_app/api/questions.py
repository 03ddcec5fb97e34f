"""An item as annotators may see it. Every field here must be blind."""

from typing import Any

from django.db.models import Prefetch
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotation.judging.models import Item, Task
from annotation.judging.wordings import claim_of, wording_of


def _span() -> serializers.ListField:
    return serializers.ListField(
        child=serializers.IntegerField(), help_text="Start and end in `text`, in code points."
    )


class Sentence(serializers.Serializer[Any]):
    text = serializers.CharField()
    head = _span()
    tail = _span()


@extend_schema_field(Sentence(many=True))
class StoredSentences(serializers.JSONField):
    """Passed on as they are stored, since a bag may have thousands."""


class Claim(serializers.Serializer[Task]):
    item = serializers.IntegerField(source="pk", help_text="The item's number.")
    head = serializers.CharField(source="item.head")
    tail = serializers.CharField(source="item.tail")
    relation = serializers.CharField(source="item.relation")
    claim = serializers.SerializerMethodField()

    def get_claim(self, task: Task) -> str:
        return claim_of(task.item.guideline, task.item)


class Question(Claim):
    definition = serializers.SerializerMethodField()
    sentences = StoredSentences(source="item.sentences")

    def get_definition(self, task: Task) -> str:
        return wording_of(task.item.guideline, task.item.relation)["definition"]


def claims_only(items: str) -> Prefetch[str]:
    """For a list of claims. A join would also read every row before the page that is asked for."""
    return Prefetch(items, Item.objects.defer("sentences").prefetch_related("guideline"))
