"""Accounts. A researcher is staff and runs the admin; an annotator only judges."""

import secrets

from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from modeling.errors import InputError
from modeling.textfiles import printable

ROLES = ("annotator", "researcher")


def add_user(name: str, role: str) -> tuple[User, str]:
    """The account and its generated password."""
    researcher = role == "researcher"
    password = secrets.token_hex(8)
    user = User(username=printable(name), is_staff=researcher, is_superuser=researcher)
    user.set_password(password)
    try:
        user.full_clean()
    except ValidationError as error:
        raise InputError(f"“{name}”: {' '.join(error.messages)}") from error
    user.save()
    return user, password


def user_named(name: str) -> User:
    if user := User.objects.filter(username=printable(name), is_active=True).first():
        return user
    raise InputError(f"There is no active account named “{name}”. `dsre add_user` makes one.")


def reset_link(user: User) -> str:
    """The path at which they choose a password. It ends when it is used or they sign in."""
    if not user.is_active:
        raise InputError(f"The account “{user}” is deactivated. Activate it first.")
    number = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("password_reset", args=[number, default_token_generator.make_token(user)])
