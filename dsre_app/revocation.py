"""What a new password or a deactivation ends, whichever page or command saves the account."""

from collections.abc import Collection
from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.utils import timezone

from dsre_app.api.tokens import revoke_token

_SIGN_IN = {"last_login", "password"}  # Django saves a stronger hash of the same password alone.


def end_access(instance: User, raw: bool, update_fields: Collection[str] | None, **_: Any) -> None:
    """After a new password Django ends the sessions, but whoever had one may have made a token."""
    if raw or (update_fields and _SIGN_IN.issuperset(update_fields)):
        return
    if not (stored := User.objects.filter(pk=instance.pk).first()):
        return
    deactivated = stored.is_active and not instance.is_active
    if deactivated or stored.password != instance.password:
        revoke_token(stored)
    if deactivated:
        _sign_out(stored)


def _sign_out(user: User) -> None:
    """Or activating the account again would bring its sessions back."""
    for session in Session.objects.filter(expire_date__gt=timezone.now()):
        if session.get_decoded().get(SESSION_KEY) == str(user.pk):
            session.delete()
