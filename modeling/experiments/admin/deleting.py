"""Deleting in the admin. The foreign keys refuse; this says why, and what to do instead."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.contrib import admin, messages
from django.db import IntegrityError, models
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import capfirst

_MOST_NAMED = 10
_KEPT = "Other records depend on this, so it cannot be deleted."
_INSTEAD = {
    "auth.user": "An account cannot be deleted by its owner, or once it has a part in a study. "
    "Deactivate it instead: clear “Active” on its page. Its answers stay, and it cannot sign in.",
    "experiments.corpus": "A corpus cannot be deleted while it has studies, experiments or runs. "
    "Delete those first. A study with judgements stays for good: close it instead.",
    "experiments.run": "A run cannot be deleted while a study or an experiment has it. "
    "Delete those first. A study with judgements stays for good: close it instead.",
    "experiments.job": "A job is deleted with its run or corpus. To stop it, cancel it instead.",
    "judging.study": "A study with judgements cannot be deleted. Close it instead.",
    "judging.guideline": "A guideline is deleted only with its corpus. Revise it instead.",
}


class ExplainsRefusals[Model: models.Model](admin.ModelAdmin[Model]):
    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        if keepers := list(_keepers(self.model, objs)):
            self._advise(request)
            return [], {}, set(), keepers
        return super().get_deleted_objects(objs, request)

    def delete_view(
        self, request: HttpRequest, object_id: str, extra_context: Any = None
    ) -> HttpResponse:
        shown = self.get_object(request, object_id)
        if shown and not self.has_delete_permission(request, shown):
            return self._refuse(request)
        try:
            return super().delete_view(request, object_id, extra_context)
        except IntegrityError:  # A judgement has arrived since the check.
            return self._refuse(request)

    def _refuse(self, request: HttpRequest) -> HttpResponse:
        self._advise(request)
        return redirect(f"admin:{self.opts.app_label}_{self.opts.model_name}_changelist")

    def _advise(self, request: HttpRequest) -> None:
        messages.warning(request, _INSTEAD.get(self.opts.label_lower, _KEPT))


def _keepers(model: type[models.Model], doomed: Sequence[models.Model]) -> Iterator[str]:
    """The admin's own list would load and name each of an annotator's 100,000 judgements."""
    for relation in model._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel) and relation.on_delete is models.PROTECT:
            keeper = relation.field.model
            rows = keeper._base_manager.filter(**{f"{relation.field.name}__in": doomed})
            if (count := rows.count()) > _MOST_NAMED:
                yield f"{capfirst(keeper._meta.verbose_name_plural)}: {count:,}"
            else:
                yield from (f"{capfirst(keeper._meta.verbose_name)}: {row}" for row in rows)
