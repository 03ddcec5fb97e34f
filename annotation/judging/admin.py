"""The researcher's pages for studies."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.views.decorators.http import require_POST

from annotation.judging.answers import disclosure
from annotation.judging.design import Design
from annotation.judging.models import Judgement, Study
from annotation.judging.progress import item_counts
from annotation.judging.studies import close_study, create_study
from annotation.judging.views.common import signed_in
from modeling.experiments.admin.base import ActionForm, WorkbenchAdmin
from modeling.experiments.models import Run
from modeling.experiments.naming import MAX_NAME_LENGTH

_ACCOUNTS = User.objects.filter(is_active=True).order_by("is_staff", "username")


class RunsField(forms.ModelMultipleChoiceField[Run]):
    def label_from_instance(self, run: Run) -> str:
        return f"{run} ({run.method or 'imported'}, on {run.corpus})"


class StudyForm(ActionForm):
    title = "Open a study"
    submit_label = "Open the study"
    introduction = "Two annotators judge each item blind. A fact that runs share is judged once."

    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    kind = forms.ChoiceField(choices=Study.Kind.choices)
    runs = RunsField(
        Run.objects.exclude(folder="")
        .select_related("corpus")
        .only("name", "method", "corpus__name")
        .order_by("-corpus", "pk"),
        widget=forms.CheckboxSelectMultiple,
        help_text="Finished runs on one corpus. A selector study takes runs that select sentences.",
    )
    annotators = forms.ModelMultipleChoiceField(
        _ACCOUNTS, widget=forms.CheckboxSelectMultiple, help_text="Two, or more to share the work."
    )
    adjudicator = forms.ModelChoiceField(
        _ACCOUNTS, required=False, help_text="May decide disputed items, as any researcher may."
    )
    top = forms.IntegerField(label="Top N", initial=Design.top)
    scope = forms.ChoiceField(choices=Study.Scope.choices)
    test_set = forms.ChoiceField(choices=Study.TestSet.choices)
    sample = forms.IntegerField(
        required=False,
        help_text="Selector studies: how many sentences and facts to sample. By default, N.",
    )
    seed = forms.IntegerField(
        initial=Design.seed, help_text="Of the queue's order and the samples."
    )
    fresh = forms.BooleanField(
        required=False, help_text="Inherit no verdicts from earlier studies, to replicate one."
    )

    def save(self, user: User) -> str:
        given = self.cleaned_data
        study = create_study(
            given["name"],
            given["runs"],
            given["annotators"],
            Design.from_options(given),
            adjudicator=given["adjudicator"],
            user=user,
        )
        return reverse("admin:judging_study_change", args=[study.pk])


@admin.register(Study)
class StudyAdmin(WorkbenchAdmin[Study]):
    add_form = StudyForm
    page_template = "admin/judging/study/page.html"
    list_display = ["name", "corpus", "kind", "top", "created_at", "closed_at"]
    list_select_related = ["corpus"]
    search_fields = ["name"]
    actions = None

    def has_delete_permission(self, request: HttpRequest, obj: Study | None = None) -> bool:
        return obj is not None and not Judgement.objects.filter(task__study=obj).exists()

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Only an unjudged study gets here, and a list of its thousands of rows says nothing."""
        return [str(study) for study in objs], {"studies": len(objs)}, set(), []

    def page_context(self, request: HttpRequest, shown: Study) -> dict[str, Any]:
        with disclosure(shown, signed_in(request)):
            return {
                "counts": item_counts(shown),
                "members": shown.members.select_related("user").order_by("pk"),
                "runs": shown.runs.order_by("studyrun").only("name"),
            }

    def extra_views(self) -> dict[str, tuple[str, Callable[..., HttpResponse]]]:
        return {"close": ("<int:study_id>/close/", self.close)}

    @method_decorator(require_POST)
    def close(self, request: HttpRequest, study_id: int) -> HttpResponse:
        close_study(get_object_or_404(Study, pk=study_id))
        return redirect("admin:judging_study_change", study_id)
