"""The admin's name, and accounts reduced to the two roles."""

from datetime import datetime
from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group, User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from dsre_app.accounts import reset_link
from dsre_app.api.tokens import revoke_token
from modeling.errors import InputError
from modeling.experiments.admin.deleting import ExplainsRefusals

admin.site.site_header = admin.site.site_title = "DSRE"
admin.site.index_title = "Workbench"
admin.site.unregister([Group, User])


@admin.register(User)
class AccountAdmin(ExplainsRefusals[User], UserAdmin[User]):
    fieldsets = [(None, {"fields": ["username", "password", "is_staff", "is_active"]})]
    list_display = ["username", "role", "is_active", "last_login", "api_token_made"]
    list_filter = ["is_active"]
    list_select_related = ["api_token"]
    actions = ["make_reset_links", "revoke_tokens"]

    def role(self, user: User) -> str:
        return "researcher" if user.is_staff else "annotator"

    @admin.display(description="API token made", ordering="api_token__created_at")
    def api_token_made(self, user: User) -> datetime:
        return user.api_token.created_at

    @admin.action(description="Make password reset links", permissions=["change"])
    def make_reset_links(self, request: HttpRequest, users: QuerySet[User]) -> HttpResponse | None:
        """They are shown in the answer to the POST, so that no session or cookie holds them."""
        try:
            links = {user: request.build_absolute_uri(reset_link(user)) for user in users}
        except InputError as error:
            messages.error(request, str(error))
            return None
        context = {
            "title": "Password reset links",
            "opts": self.opts,
            "links": links,
            "hours": settings.PASSWORD_RESET_TIMEOUT // 3600,
        }
        template = "admin/auth/user/reset_links.html"
        return render(request, template, self.admin_site.each_context(request) | context)

    @admin.action(description="Revoke API tokens", permissions=["change"])
    def revoke_tokens(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            revoke_token(user)
        messages.success(request, f"No API token is left to {', '.join(map(str, users))}.")

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        """Researchers cannot lock themselves out."""
        return ["is_staff", "is_active"] if obj == request.user else []

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return obj != request.user

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "is_staff":
            kwargs |= {"label": "Researcher", "help_text": "Uses the admin and sees every run."}
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_superuser = obj.is_staff
        super().save_model(request, obj, form, change)
