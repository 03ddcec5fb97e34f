from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from annotation.judging import guidelines
from annotation.judging.models import Guideline, Study
from annotation.judging.wordings import Wording
from modeling.errors import InputError
from modeling.experiments.admin.base import ActionForm, WorkbenchAdmin
from modeling.experiments.models import Corpus


class GuidelineForm(ActionForm):
    title, submit_label = "Edit the guideline", "Save as a new version"
    introduction = (
        "A change makes a new version, which new studies use. Verdicts are inherited only within "
        "a version, and a study that has begun keeps its own. In a claim, {head} and {tail} "
        "stand for the entities."
    )

    text = forms.CharField(widget=forms.Textarea)
    version = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, corpus: Corpus, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        current, wordings = guidelines.current_guideline(corpus), guidelines.wordings_for(corpus)
        self.corpus, self.relations = corpus, list(wordings)
        # Fields go by number, so the form is good only for these relations in this version.
        self.edition = f"{current.version}/{len(wordings)}"
        unstarted = guidelines.unstarted_studies(corpus)
        self.initial = {"text": current.text, "version": self.edition}
        self.fields["studies"] = forms.ModelMultipleChoiceField[Study](
            unstarted,
            label="Also use it in",
            required=False,
            widget=forms.CheckboxSelectMultiple,
            help_text="These have no answer or inherited verdict yet. Leave out one whose sheets "
            "are out: their verdicts would count for a version that nobody read.",
        )
        for number, wording in enumerate(wordings.values()):
            self.fields[f"claim_{number}"] = forms.CharField(
                label="Claim", initial=wording["claim"]
            )
            self.fields[f"definition_{number}"] = forms.CharField(
                label="Definition",
                initial=wording["definition"],
                required=False,
                widget=forms.Textarea({"rows": 2}),
            )

    def fieldsets(self) -> list[tuple[str | None, dict[str, Any]]]:
        return [
            (None, {"fields": ["version", "text", "studies"]}),
            *(
                (relation, {"fields": [f"claim_{number}", f"definition_{number}"]})
                for number, relation in enumerate(self.relations)
            ),
        ]

    def save(self, user: User) -> str:
        given = self.cleaned_data
        if given["version"] != self.edition:
            raise InputError("The guideline has changed meanwhile. Open it anew to edit it.")
        wordings = {
            relation: Wording(claim=given[f"claim_{n}"], definition=given[f"definition_{n}"])
            for n, relation in enumerate(self.relations)
        }
        revised = guidelines.revise_guideline(
            self.corpus, given["text"], wordings, user, given["studies"]
        )
        return reverse("admin:judging_guideline_change", args=[revised.pk])


@admin.register(Guideline)
class GuidelineAdmin(WorkbenchAdmin[Guideline]):
    page_template = "admin/judging/guideline/page.html"
    list_display = ["__str__", "corpus", "created_at", "created_by"]
    list_select_related = ["corpus", "created_by"]
    actions = None

    def has_delete_permission(self, request: HttpRequest, obj: Guideline | None = None) -> bool:
        return False

    def page_context(self, request: HttpRequest, shown: Guideline) -> dict[str, Any]:
        return {
            "wordings": guidelines.wordings_for(shown.corpus, shown),
            "studies": shown.corpus.studies.filter(guideline=shown),
        }

    def extra_views(self) -> dict[str, tuple[str, Callable[..., HttpResponse]]]:
        return {"revise": ("of/<int:corpus_id>/", self.revise)}

    def revise(self, request: HttpRequest, corpus_id: int) -> HttpResponse:
        corpus = get_object_or_404(Corpus, pk=corpus_id)
        return self.form_view(request, partial(GuidelineForm, corpus))
