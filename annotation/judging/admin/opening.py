"""The form that opens a study."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.urls import reverse

from annotation.judging.admin.fields import (
    ACCOUNTS,
    FINISHED_RUNS,
    RunsField,
    TargetField,
    adjudicator_field,
)
from annotation.judging.design import Design
from annotation.judging.members import MAX_INVITATIONS
from annotation.judging.models import Study
from annotation.judging.studies import create_study
from modeling.experiments.admin.base import ActionForm
from modeling.experiments.naming import MAX_NAME_LENGTH


class DesignForm(forms.Form):
    """All that the cost depends on."""

    runs = RunsField(
        FINISHED_RUNS,
        help_text="Finished runs on one corpus. A selector study takes runs that select sentences, "
        "and a training study runs that were trained here.",
        error_messages={"required": "Choose one or more runs."},
    )
    kind = forms.ChoiceField(choices=Study.Kind.choices)
    top = forms.IntegerField(label="Top N", initial=Design.top)
    target = TargetField()
    scope = forms.ChoiceField(choices=Study.Scope.choices)
    test_set = forms.ChoiceField(
        choices=Study.TestSet.choices, help_text="Not for training studies."
    )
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


class StudyForm(ActionForm, DesignForm):
    title = "Open a study"
    submit_label = "Open the study"
    introduction = "Two annotators judge each item blind. A fact that runs share is judged once."
    preview = "admin:judging_study_cost"

    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    annotators = forms.ModelMultipleChoiceField(
        ACCOUNTS,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Two, or more to share the work.",
    )
    invitations = forms.IntegerField(
        required=False,
        min_value=0,
        max_value=MAX_INVITATIONS,
        help_text="How many single-use links to make, for annotators who have no account.",
    )
    adjudicator = adjudicator_field()

    def fieldsets(self) -> list[tuple[str | None, dict[str, Any]]]:
        return [
            (None, {"fields": ["name"]}),
            ("What is judged", {"fields": list(DesignForm().fields)}),
            ("Who judges", {"fields": ["annotators", "invitations", "adjudicator"]}),
        ]

    def save(self, user: User) -> str:
        given = self.cleaned_data
        study = create_study(
            given["name"],
            given["runs"],
            given["annotators"],
            Design.from_options(given),
            invitations=given["invitations"] or 0,
            adjudicator=given["adjudicator"],
            user=user,
        )
        return reverse("admin:judging_study_change", args=[study.pk])
