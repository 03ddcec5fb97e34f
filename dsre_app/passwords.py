"""The pages on which people change a password, or replace one that they have forgotten."""

from typing import Any

from django.conf import settings
from django.contrib.auth import authenticate, views
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.contrib.auth.models import User
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.urls import reverse_lazy


class ChangeForm(PasswordChangeForm):
    def __init__(self, request: HttpRequest, **options: Any) -> None:
        super().__init__(**options)
        self.request = request

    def clean_old_password(self) -> str:
        """As at a sign-in, or a browser left open would allow any number of guesses."""
        password: str = self.cleaned_data["old_password"]
        if not authenticate(self.request, username=self.user.get_username(), password=password):
            raise ValidationError(self.error_messages["password_incorrect"])
        return password


class _PasswordPage(SuccessMessageMixin[SetPasswordForm[User]]):
    template_name: str | None = "registration/password.html"
    success_url: Any = reverse_lazy("home")
    success_message = "Your new password is set."


class Change(_PasswordPage, views.PasswordChangeView):
    form_class = ChangeForm

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"request": self.request}


class Reset(_PasswordPage, views.PasswordResetConfirmView):
    post_reset_login = True  # So that it also helps someone whom wrong passwords keep out.
    post_reset_login_backend = settings.AUTHENTICATION_BACKENDS[-1]

    def get_user(self, uidb64: str) -> User | None:
        user = super().get_user(uidb64)
        return user if user and user.is_active else None
