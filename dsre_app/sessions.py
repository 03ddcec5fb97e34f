"""Django's sessions and accounts, found with prepared queries, since every request needs both."""

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from modeling.experiments import rows


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, object]:
        for session in _sessions(self.session_key):
            if session.expire_date > timezone.now():
                return self.decode(session.session_data)
        return super().load()  # It also drops the key that was not found.


class Accounts(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return next(filter(self.user_can_authenticate, _users(user_id)), None)


@rows.prepared
def _sessions(key: str) -> QuerySet[Session]:
    return Session.objects.filter(pk=key)


@rows.prepared
def _users(user: int) -> QuerySet[User]:
    return User.objects.filter(pk=user)
