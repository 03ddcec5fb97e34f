"""How the endpoints are described in the OpenAPI schema."""

from typing import Any

from drf_spectacular import openapi
from rest_framework import serializers

from dsre_app.api.access import roles_of


class RefusalSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField(help_text="Why, in words.")


class Schema(openapi.AutoSchema):
    """Names an operation after its handler, and adds who may call it and how it is refused."""

    view: Any  # A view set.

    def get_tags(self) -> list[str]:
        return [type(self.view).__module__.rpartition(".")[2]]

    def get_operation_id(self) -> str:
        return f"{self.view.basename}_{self.view.action}"

    def get_summary(self) -> str:
        return super().get_description().partition("\n")[0]

    def get_description(self) -> str:  # type: ignore[override]  # As drf-spectacular has it.
        details = super().get_description().partition("\n")[2]
        roles = roles_of(self.view, self.view.action) or "researchers"
        return f"{details}\n\nFor {roles}.".strip()

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        if operation := super().get_operation(*args, **kwargs):
            refusal = self.resolve_serializer(RefusalSerializer, "response").ref
            content = {"application/json": {"schema": refusal}}
            operation["responses"]["4XX"] = {"description": "Refused", "content": content}
        return operation
