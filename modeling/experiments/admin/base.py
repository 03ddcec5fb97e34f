"""What the workbench's admin pages share."""

from collections.abc import Callable
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.contrib.admin.helpers import AdminForm
from django.contrib.auth.models import User
from django.db import models
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import URLPattern, path

from modeling.errors import InputError
from modeling.experiments.admin.deleting import ExplainsRefusals


class ActionForm(forms.Form):
    """A form that calls a service. The service's refusal becomes the form's error."""

    title: str
    submit_label: str
    template = "admin/action_form.html"
    introduction = ""
    receipt = ""  # Shown on the next page. `save` may set it.
    preview = ""  # The name of an address that is sent the form as it changes.

    def fieldsets(self) -> list[tuple[str | None, dict[str, Any]]]:
        return [(None, {"fields": list(self.fields)})]

    def save(self, user: User) -> str:
        """Does the work, and returns the address to go to next."""
        raise NotImplementedError


class WorkbenchAdmin[Model: models.Model](ExplainsRefusals[Model]):
    """Objects are made by a service, shown on a page of their own, and never edited."""

    add_form: type[ActionForm] | None = None
    page_template: str
    ordering = ["-pk"]

    def page_context(self, request: HttpRequest, shown: Model) -> dict[str, Any]:
        return {}

    def extra_views(self) -> dict[str, tuple[str, Callable[..., HttpResponse]]]:
        """Further pages: for each URL name's last part, its route and view."""
        return {}

    def get_urls(self) -> list[URLPattern]:
        prefix = f"{self.opts.app_label}_{self.opts.model_name}"
        return [
            path(route, self.admin_site.admin_view(view), name=f"{prefix}_{name}")
            for name, (route, view) in self.extra_views().items()
        ] + super().get_urls()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.add_form is not None

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Only protected keys stop a deletion; the admin would blame the user's permissions."""
        deleted, counts, _, protected = super().get_deleted_objects(objs, request)
        return deleted, counts, set(), protected

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(
            request, {"title": str(self.opts.verbose_name_plural).title()}
        )

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if self.add_form is None:
            raise Http404
        return self.form_view(request, self.add_form)

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        shown = self.get_object(request, object_id)
        if shown is None:
            raise Http404
        context = {
            "title": str(shown),
            self.opts.model_name or "": shown,
            "shown": shown,
            "deletable": self.has_delete_permission(request, shown),
        }
        return self.page(request, self.page_template, context | self.page_context(request, shown))

    def form_view(
        self, request: HttpRequest, form_class: Callable[..., ActionForm]
    ) -> HttpResponse:
        if request.method == "POST":
            form = form_class(request.POST, request.FILES)
        else:
            initial = {key: v if len(v) > 1 else v[0] for key, v in request.GET.lists()}
            form = form_class(initial=initial)
        if form.is_valid():
            try:
                address = form.save(cast(User, request.user))
            except InputError as error:
                form.add_error(None, str(error))
            else:
                if form.receipt:
                    self.message_user(request, form.receipt)
                return redirect(address)
        fieldsets = AdminForm(form, form.fieldsets(), {})  # type: ignore[arg-type]
        context = {
            "title": form.title,
            "form": form,
            "adminform": fieldsets,
        }
        return self.page(request, form.template, context)

    def page(self, request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
        request.current_app = self.admin_site.name
        return render(
            request,
            template,
            {**self.admin_site.each_context(request), "opts": self.opts, **context},
        )


def download_or_explain(
    request: HttpRequest, respond: Callable[[], HttpResponseBase], page: str
) -> HttpResponseBase:
    """A refusal leads back to the page, as a message."""
    try:
        return respond()
    except InputError as error:
        messages.error(request, str(error))
        return redirect(page)
