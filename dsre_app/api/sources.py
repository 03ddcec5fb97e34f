"""The request that builds a corpus."""

from typing import Any

from rest_framework import serializers

from dsre_app.api.inputs import Input
from modeling.corpus.alignment.options import SETTINGS, TEXT_OPTIONS
from modeling.experiments.building import REQUIRED_SOURCES, SOURCE_ROLES

_FIELDS: dict[type, type[serializers.Field[Any, Any, Any, Any]]] = {
    bool: serializers.BooleanField,
    int: serializers.IntegerField,
    float: serializers.FloatField,
}


class CorpusSources(Input):
    name = serializers.CharField()

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        for role, text in SOURCE_ROLES.items():
            fields[role] = serializers.FileField(required=role in REQUIRED_SOURCES, help_text=text)
        for option, text in TEXT_OPTIONS.items():
            fields[option] = serializers.CharField(required=False, help_text=text)
        for each in SETTINGS:
            fields[each.name] = _FIELDS[each.type](default=each.default, help_text=each.help)
        return fields
