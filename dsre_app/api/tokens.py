"""Making, revoking and recognising API tokens. Commands import this, so it does not import DRF."""

import secrets
from hashlib import sha256

from django.contrib.auth.models import User
from django.db.models import QuerySet

from dsre_app.api.models import Token
from modeling.experiments import rows


def issue_token(user: User) -> str:
    """A new key, which ends the user's earlier one."""
    key = f"dsre_{secrets.token_urlsafe(32)}"
    Token.objects.update_or_create(user=user, defaults={"digest": _digest(key)})
    return key


def revoke_token(user: User) -> None:
    Token.objects.filter(user=user).delete()


def owner_of(key: str) -> User | None:
    return next((user for user in _owners(_digest(key)) if user.is_active), None)


def _digest(key: str) -> str:
    return sha256(key.encode()).hexdigest()  # 256 random bits need no salt and no slow hash.


@rows.prepared
def _owners(digest: str) -> QuerySet[User]:
    return User.objects.filter(api_token__digest=digest)
