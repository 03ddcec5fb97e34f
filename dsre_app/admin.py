"""The admin's name, and accounts reduced to the two roles."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group, User
from django.http import HttpRequest

admin.site.site_header = admin.site.site_title = "DSRE"
admin.site.index_title = "Workbench"
admin.site.unregister([Group, User])


@admin.register(User)
class AccountAdmin(UserAdmin[User]):
    fieldsets = [(None, {"fields": ["username", "password", "is_staff", "is_active"]})]
    list_display = ["username", "role", "is_active", "last_login"]
    list_filter = ["is_active"]

    def role(self, user: User) -> str:
        return "researcher" if user.is_staff else "annotator"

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
