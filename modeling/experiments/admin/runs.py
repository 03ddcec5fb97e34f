from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from modeling.experiments.admin.base import WorkbenchAdmin
from modeling.experiments.admin.jobs import job_context
from modeling.experiments.admin.run_forms import ImportRunForm, TrainForm
from modeling.experiments.charts import run_figure
from modeling.experiments.evidence import predictions_at
from modeling.experiments.models import Job, Run
from modeling.numbers import fraction

PAGE_SIZE = 25


@admin.register(Run)
class RunAdmin(WorkbenchAdmin[Run]):
    add_form = TrainForm
    page_template = "admin/experiments/run/page.html"
    list_display = ["name", "corpus", "system", "seed", "state", "auc", "created_at"]
    list_filter = ["corpus", "method"]
    search_fields = ["name"]
    actions = ["open_study"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Run]:
        return super().get_queryset(request).select_related("corpus", "job")

    def system(self, run: Run) -> str:
        return f"{run.method} on {run.encoder}" if run.method else "imported"

    def state(self, run: Run) -> str:
        return Job.State.DONE.label if run.finished else run.job.get_state_display()

    @admin.display(description="Held-out AUC")
    def auc(self, run: Run) -> str:
        return fraction(run.held_out["full"]["auc"] if run.finished else None)

    @admin.action(description="Open a study of the selected runs")
    def open_study(self, request: HttpRequest, runs: QuerySet[Run]) -> HttpResponse:
        chosen = {"runs": list(runs.values_list("pk", flat=True))}
        return redirect(reverse("admin:judging_study_add", query=chosen))

    def extra_views(self) -> dict[str, tuple[str, Callable[..., HttpResponse]]]:
        return {"import": ("import/", partial(self.form_view, form_class=ImportRunForm))}

    def page_context(self, request: HttpRequest, shown: Run) -> dict[str, Any]:
        context = {"system": self.system(shown), **(job_context(shown.job) if shown.method else {})}
        if not shown.finished:
            return context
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
