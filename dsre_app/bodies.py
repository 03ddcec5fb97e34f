"""How much of a request the server takes in, which depends on who sends it.

Waitress stores a whole body before Django sees any of it. With one limit for all, a stranger could
fill the disk with uploads that are then refused.
"""

from collections.abc import Mapping
from copy import copy

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.auth.models import AnonymousUser, User
from django.db import close_old_connections
from django.http import HttpRequest, parse_cookie
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import RequestEntityTooLarge

from annotation.judging.sheets.reading import MAX_SHEET_BYTES
from dsre_app.api.tokens import owner_of
from dsre_app.sessions import SessionStore

MAX_UPLOAD_BYTES = 4 * 2**30


class _Parser(HTTPRequestParser):
    _refusal = ""

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.chunked or self.content_length > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            most, self._refusal = _allowance(_sender(self.headers))
            self.adj = copy(self.adj)
            self.adj.max_request_body_size = most

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if self._refusal and isinstance(self.error, RequestEntityTooLarge):
            self.error.body = self._refusal
        return consumed


class Channel(HTTPChannel):
    parser_class = _Parser


def _allowance(user: User | AnonymousUser) -> tuple[int, str]:
    form = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if user.is_staff:
        return MAX_UPLOAD_BYTES, f"An upload may have {MAX_UPLOAD_BYTES // 2**30} GB in all."
    if user.is_authenticated:
        return MAX_SHEET_BYTES + form, f"A sheet may have {MAX_SHEET_BYTES // 10**6} MB."
    return form, "Sign in, or send a valid token, to upload this much."


def _sender(headers: Mapping[str, str]) -> User | AnonymousUser:
    close_old_connections()  # No request's start or end does so in this thread.
    scheme, _, key = headers.get("AUTHORIZATION", "").partition(" ")
    if scheme.lower() == "bearer":
        return owner_of(key.strip()) or AnonymousUser()
    request, cookies = HttpRequest(), parse_cookie(headers.get("COOKIE", ""))
    request.session = SessionStore(cookies.get(settings.SESSION_COOKIE_NAME))
    return get_user(request)
