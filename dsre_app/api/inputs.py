"""Reading requests."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Model, QuerySet
from django.utils.datastructures import MultiValueDict
from rest_framework import negotiation, parsers, serializers
from rest_framework.exceptions import ParseError
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from dsre_app.accounts import user_named
from modeling.errors import InputError

MAX_DEPTH = 8
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
_TOO_DEEP = f"The JSON is nested more than {MAX_DEPTH} deep."


class Negotiation(negotiation.DefaultContentNegotiation):
    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        """The address alone decides, or asking for a CSV download as text/csv would be refused."""
        first, *_ = renderers
        return first, first.media_type


class JSONParser(parsers.JSONParser):
    """Refuses what JSON allows, but a database or a message that quotes it could not hold."""

    def parse(self, *args: Any, **kwargs: Any) -> Any:
        try:
            data = super().parse(*args, **kwargs)
        except RecursionError:
            raise ParseError(_TOO_DEEP) from None
        _check(data, depth=0)
        return data


def _check(value: object, depth: int) -> None:
    if isinstance(value, str) and _UNSTORABLE.search(value):
        raise ParseError("The JSON has a NUL character or half of a surrogate pair.")
    if isinstance(value, list | dict):
        if depth == MAX_DEPTH:
            raise ParseError(_TOO_DEEP)
        for inner in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(inner, depth + 1)


@cache
def built(shape: type[serializers.Serializer[Any]]) -> serializers.Serializer[Any]:
    """One that holds no data serves every call. Building it takes longer than using it."""
    return shape()


class Input(serializers.Serializer[Any]):
    # A misspelt field is refused: dropped, "simulted" would pass a model's answer as a person's.

    @classmethod
    def read(cls, data: object) -> dict[str, Any]:
        return dict(built(cls).run_validation({} if data is None else data))

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := [key for key in data if key not in self.fields]):
            hint = f"Unknown field. Choose from: {', '.join(self.fields)}."
            raise serializers.ValidationError({unknown[0]: hint})
        if isinstance(data, MultiValueDict):
            for key, values in data.lists():
                if len(values) > 1 and isinstance(self.fields[key], serializers.FileField):
                    raise serializers.ValidationError({key: "Give one file."})
        return super().to_internal_value(data)


def by_id(rows: QuerySet[Model], **options: Any) -> serializers.PrimaryKeyRelatedField[Model]:
    # Without `pk_field`, 1.5 would find row 1.
    return serializers.PrimaryKeyRelatedField(
        queryset=rows, pk_field=serializers.IntegerField(), **options
    )


class UserField(serializers.CharField):
    """An active account, by its name."""

    def run_validation(self, *args: Any) -> User | None:
        name = super().run_validation(*args)
        try:
            return None if name is None else user_named(name)
        except InputError as error:
            raise serializers.ValidationError(str(error)) from error
