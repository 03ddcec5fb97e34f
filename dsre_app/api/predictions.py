"""A run's predictions as a list that can be paged."""

from dataclasses import dataclass
from typing import Any

from rest_framework import serializers

from dsre_app.api.questions import Sentence
from modeling.experiments.evidence import MOST_SENTENCES_SHOWN, predictions_at
from modeling.predictions import Decision
from modeling.results import Results


class Evidence(Sentence):
    decision = serializers.ChoiceField(
        [each.name.lower() for each in Decision],
        allow_null=True,
        help_text="The selector's, if the run has one.",
    )


class Prediction(serializers.Serializer[Any]):
    rank = serializers.IntegerField()
    head_id = serializers.CharField()
    tail_id = serializers.CharField()
    head = serializers.CharField()
    tail = serializers.CharField()
    relation = serializers.CharField(source="relation_name")
    score = serializers.FloatField()
    gold = serializers.BooleanField(help_text="It is a fact of the test split.")
    bag_size = serializers.IntegerField()
    sentences = Evidence(many=True, help_text=f"Up to {MOST_SENTENCES_SHOWN}, the selected first.")


@dataclass(frozen=True)
class RankedList:
    """Only the rows of a slice are read."""

    results: Results

    def __len__(self) -> int:
        return len(self.results.ranking)

    def __getitem__(self, places: slice) -> list[dict[str, Any]]:
        rows = predictions_at(self.results, places.start, places.stop)
        return [self._described(row) for row in rows]

    def _described(self, row: dict[str, Any]) -> dict[str, Any]:
        head_id, tail_id = self.results.corpus.test_pair_ids(row["pair"])
        selects = self.results.decisions is not None
        sentences = [
            {**sentence, "decision": decision.lower() if selects else None}
            for sentence, decision in row["sentences"]
        ]
        return row | {"head_id": head_id, "tail_id": tail_id, "sentences": sentences}
