"""New sentences as they are sent, and the facts found in them."""

from typing import Any

from rest_framework import serializers

from dsre_app.api.inputs import Input
from dsre_app.api.predictions import Evidence
from modeling.experiments.predicting import MAX_SENTENCES
from modeling.facts import LISTED_BY_DEFAULT


class NewSentence(Input):
    text = serializers.CharField(help_text="It may mark the entities: <e1>…</e1> and <e2>…</e2>.")
    head = serializers.CharField(required=False, help_text="Its name, if it is not marked.")
    tail = serializers.CharField(required=False)
    head_id = serializers.CharField(required=False, help_text="By default, the name.")
    tail_id = serializers.CharField(required=False)


class Limited(Input):
    top = serializers.IntegerField(required=False, help_text="Only this many of the best facts.")
    min_score = serializers.FloatField(
        required=False,
        help_text="Only facts that score this; 0 gives all. Without this or `top`: "
        f"{LISTED_BY_DEFAULT}.",
    )


class SentenceList(Limited):
    sentences = NewSentence(many=True, max_length=MAX_SENTENCES)  # type: ignore[call-arg]


class SentenceFile(Limited):
    file = serializers.FileField(help_text="In any corpus format. Labels are ignored.")
    columns = serializers.CharField(default="", help_text="Such as text=A,head=B,tail=C.")


class WeighedEvidence(Evidence):
    weight = serializers.FloatField(help_text="Its attention, or its own score for the relation.")


class Fact(serializers.Serializer[Any]):
    head = serializers.CharField(help_text="An id.")
    tail = serializers.CharField(help_text="An id.")
    relation = serializers.CharField()
    score = serializers.FloatField()
    rank = serializers.IntegerField()
    head_name = serializers.CharField()
    tail_name = serializers.CharField()
    na_score = serializers.FloatField(help_text="That of “no relation” for the same pair.")
    bag_size = serializers.IntegerField()
    evidence = WeighedEvidence(many=True, help_text="The weightiest first.")
