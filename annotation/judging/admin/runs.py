"""A run's pages, with what verdicts add to them. The layer that has runs knows no studies."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from annotation.judging.feedback import corrected_evaluation, training_corrections
from annotation.judging.views.common import signed_in
from modeling.corpus.corrections import Corrections
from modeling.experiments.admin.run_forms import TrainForm
from modeling.experiments.admin.runs import RunAdmin
from modeling.experiments.models import Run
from modeling.metrics import by_title


class TrainWithVerdictsForm(TrainForm):
    verdicts = forms.BooleanField(
        label="Train with verdicts",
        required=False,
        help_text="What the corpus's training studies have settled overrides the distant labels.",
    )

    def corrections(self, user: User) -> Corrections | None:
        given = self.cleaned_data
        return training_corrections(given["corpus"], user) if given["verdicts"] else None


@admin.register(Run)
class JudgedRunAdmin(RunAdmin):
    add_form = TrainWithVerdictsForm

    def extra_views(self) -> dict[str, tuple[str, Callable[..., Any]]]:
        return super().extra_views() | {"corrected": ("<int:run_id>/corrected/", self.corrected)}

    def corrected(self, request: HttpRequest, run_id: int) -> HttpResponse:
        """A fragment, so that the run's page need not wait for it."""
        run = get_object_or_404(Run.objects.exclude(folder=""), pk=run_id)
        evaluation = corrected_evaluation(run, signed_in(request))
        context = evaluation | {"populations": by_title(evaluation["corrected"])}
        return render(request, "admin/experiments/run/corrected.html", context)
