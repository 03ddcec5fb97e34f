"""Every refusal is JSON with a `detail` that says why."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.http import Http404
from rest_framework import exceptions, status, views
from rest_framework.response import Response
from rest_framework.settings import api_settings

from modeling.errors import MOST_PROBLEMS_SHOWN, InputError


def respond(error: Exception, context: dict[str, Any]) -> Response | None:
    match error:
        case InputError():
            return Response({"detail": str(error)}, status.HTTP_422_UNPROCESSABLE_ENTITY)
        case exceptions.ValidationError():
            problems = list(_problems(error.detail))[:MOST_PROBLEMS_SHOWN]
            error = exceptions.ParseError("\n".join(problems))
        case exceptions.NotAuthenticated():
            error.detail = exceptions.ErrorDetail(
                "Send the header “Authorization: Bearer TOKEN”. /api-token/ makes a token."
            )
        case Http404():
            error = exceptions.NotFound("There is no such thing, or it is not open to you.")
        case RequestDataTooBig():
            most = f"Files aside, a body may have {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes."
            return Response({"detail": most}, status.HTTP_413_REQUEST_ENTITY_TOO_LARGE)
        case SuspiciousOperation():  # Too many fields or files.
            error = exceptions.ParseError(str(error))
    return views.exception_handler(error, context)


def _problems(detail: object, *path: str) -> Iterator[str]:
    """A line for each, after the place of its field, as in “runs.0: …”."""
    if isinstance(detail, dict):
        for name, inner in detail.items():
            whole = name == api_settings.NON_FIELD_ERRORS_KEY
            yield from _problems(inner, *path, *([] if whole else [str(name)]))
    elif isinstance(detail, list):
        for inner in detail:
            yield from _problems(inner, *path)
    else:
        yield f"{'.'.join(path)}: {detail}" if path else str(detail)
