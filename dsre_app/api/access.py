"""Who is calling, and what they may call."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.models import User
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from dsre_app.api.tokens import owner_of


class BearerToken(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if user := owner_of(key):
            return user, None
        raise AuthenticationFailed("This token is unknown, replaced or revoked.")


def open_to[Handler: Callable[..., Any]](roles: str) -> Callable[[Handler], Handler]:
    """Lets any account reach a handler, which must then find only what is open to these roles."""

    def mark(handler: Handler) -> Handler:
        vars(handler)["roles"] = roles
        return handler

    return mark


def roles_of(view: object, handler: str) -> str | None:
    return getattr(getattr(view, handler, None), "roles", None)


class ResearchersUnlessOpen(BasePermission):
    message = "Only researchers may do this."

    def has_permission(self, request: Request, view: object) -> bool:
        is_open = bool(roles_of(view, str(request.method).lower()))
        return request.user.is_authenticated and (request.user.is_staff or is_open)
