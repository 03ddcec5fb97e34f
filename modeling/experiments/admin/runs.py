from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from modeling.experiments.admin.base import WorkbenchAdmin, download_or_explain
from modeling.experiments.admin.jobs import job_context
from modeling.experiments.admin.run_forms import ImportRunForm
from modeling.experiments.admin.trying import TryForm
from modeling.experiments.charts import run_figure
from modeling.experiments.downloads import model_response
from modeling.experiments.evidence import predictions_at
from modeling.experiments.models import Experiment, Job, Run
from modeling.numbers import fraction

PAGE_SIZE = 25
TRIES_LISTED = 5


class RunAdmin(WorkbenchAdmin[Run]):
    """`annotation.judging` registers it, with the form that trains and what verdicts add."""

    page_template = "admin/experiments/run/page.html"
    list_display = [
        "name",
        "corpus",
        "system",
        "seed",
        "state",
        "development_auc",
        "auc",
        "created_at",
    ]
    list_filter = ["corpus", "method"]
    search_fields = ["name"]
    actions = ["open_study"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Run]:
        return (
            super().get_queryset(request).select_related("corpus", "job").prefetch_related("trials")
        )

    def system(self, run: Run) -> str:
        if not run.method:
            return "imported"
        return ", ".join(filter(None, [f"{run.method} on {run.encoder}", run.verdict_mark]))

    def state(self, run: Run) -> str:
        return Job.State.DONE.label if run.finished else run.job.get_state_display()

    @admin.display(description="Development AUC")
    def development_auc(self, run: Run) -> str:
        return fraction(run.dev_auc)

    @admin.display(description="Held-out AUC")
    def auc(self, run: Run) -> str:
        if run.only_tunes:
            return "tuning run"
        return fraction(run.held_out["full"]["auc"] if run.finished else None)

    @admin.action(description="Open a study of the selected runs")
    def open_study(self, request: HttpRequest, runs: QuerySet[Run]) -> HttpResponse:
        chosen = {"runs": list(runs.values_list("pk", flat=True))}
        return redirect(reverse("admin:judging_study_add", query=chosen))

    def extra_views(self) -> dict[str, tuple[str, Callable[..., Any]]]:
        return {
            "import": ("import/", partial(self.form_view, form_class=ImportRunForm)),
            "predict": ("<int:run_id>/predict/", self.predict),
            "model": ("<int:run_id>/model/", self.download_model),
        }

    def predict(self, request: HttpRequest, run_id: int) -> HttpResponse:
        return self.form_view(request, partial(TryForm, run=get_object_or_404(Run, pk=run_id)))

    def download_model(self, request: HttpRequest, run_id: int) -> HttpResponseBase:
        run = get_object_or_404(Run, pk=run_id)
        page = reverse("admin:experiments_run_change", args=[run_id])
        return download_or_explain(request, lambda: model_response(run), page)

    def page_context(self, request: HttpRequest, shown: Run) -> dict[str, Any]:
        context = {"system": self.system(shown), **(job_context(shown.job) if shown.method else {})}
        context["experiments"] = (
            Experiment.objects.filter(trials__run=shown).only("name").distinct()
        )
        if not shown.finished:
            return context
        if shown.method:
            tries = shown.uses.only("predictor", "created_at", "state", "notes").order_by("-pk")
            context |= {"form": TryForm(run=shown), "tries": tries[:TRIES_LISTED]}
        results = shown.results()
        page = Paginator(range(len(results.ranking)), PAGE_SIZE).get_page(request.GET.get("page"))
        return context | {
            "figure": run_figure(shown),
            "foreign_relations": results.foreign_relations,
            "page": page,
            "predictions": predictions_at(
                results, max(page.start_index() - 1, 0), page.end_index()
            ),
        }
