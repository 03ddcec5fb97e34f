from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse


class SignInRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if getattr(request, "htmx", False):
            # htmx would follow a redirect, and the sign-in page would look like a stored answer.
            message = "You are signed out. Reload the page to sign in."
            return HttpResponse(message, "text/plain; charset=utf-8", status=401)
        return super().handle_no_permission(request, view_func)
