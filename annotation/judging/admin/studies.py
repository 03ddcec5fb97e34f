from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from annotation.judging.admin.changes import CHANGES, Change
from annotation.judging.admin.opening import DesignForm, StudyForm
from annotation.judging.answers import disclosure
from annotation.judging.cost import cost_of
from annotation.judging.dashboard import annotators_of
from annotation.judging.design import Design
from annotation.judging.members import open_invitations
from annotation.judging.models import ANSWERS_PER_ITEM, Judgement, Study
from annotation.judging.progress import item_counts
from annotation.judging.views.common import signed_in
from modeling.errors import InputError
from modeling.experiments.admin.base import WorkbenchAdmin


@admin.register(Study)
class StudyAdmin(WorkbenchAdmin[Study]):
    add_form = StudyForm
    page_template = "admin/judging/study/page.html"
    list_display = ["name", "corpus", "kind", "top", "status", "created_at"]
    list_select_related = ["corpus"]
    search_fields = ["name"]
    actions = None

    def has_delete_permission(self, request: HttpRequest, obj: Study | None = None) -> bool:
        return obj is not None and not Judgement.objects.filter(task__study=obj).exists()

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Only an unjudged study gets here, and a list of its thousands of rows says nothing."""
        return [str(study) for study in objs], {"studies": len(objs)}, set(), []

    def page_context(self, request: HttpRequest, shown: Study) -> dict[str, Any]:
        invitations = open_invitations().filter(study=shown)
        hands = shown.members.filter(left_at=None).count() + len(invitations)
        with disclosure(shown, signed_in(request)):
            return {
                "counts": item_counts(shown),
                "annotators": annotators_of(shown),
                "target_points": shown.target and 100 * shown.target,
                "checks": shown.tasks.exclude(expected="").count(),
                "invitations": invitations,
                "short_handed": hands < ANSWERS_PER_ITEM and not shown.closed_at,
                "runs": shown.runs.order_by("studyrun").only("name"),
            }

    def extra_views(self) -> dict[str, tuple[str, Callable[..., HttpResponse]]]:
        changes = {
            name: (f"<int:study_id>/{name}/", partial(self.change, form))
            for name, form in CHANGES.items()
        }
        return {"cost": ("cost/", self.cost), **changes}

    def change(self, form: type[Change], request: HttpRequest, study_id: int) -> HttpResponse:
        return self.form_view(request, partial(form, get_object_or_404(Study, pk=study_id)))

    def cost(self, request: HttpRequest) -> HttpResponse:
        form = DesignForm(request.POST)
        context: dict[str, Any] = {"form": form}
        if form.is_valid():
            design = Design.from_options(form.cleaned_data)
            try:
                context |= {"cost": cost_of(form.cleaned_data["runs"], design), "design": design}
            except InputError as error:
                form.add_error(None, str(error))
        return render(request, "admin/judging/study/cost.html", context)
