from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from modeling.corpus.summary import MOST_SKIPPED_ROWS_LISTED
from modeling.experiments import jobs
from modeling.experiments.admin.base import WorkbenchAdmin, download_or_explain
from modeling.experiments.admin.trying import TryForm
from modeling.experiments.charts import training_figures
from modeling.experiments.downloads import FACT_FILES, facts_response
from modeling.experiments.evidence import MOST_SENTENCES_SHOWN
from modeling.experiments.models import Job
from modeling.experiments.predicting import KEPT_FOR

FACTS_ON_A_PAGE = 25


def job_context(job: Job) -> dict[str, Any]:
    return {"job": job, "training_figures": training_figures(job)}


def page_of(job: Job) -> str:
    """The page of what the job makes, or its own while there is nothing else."""
    if job.state == Job.State.DRAFT and job.kind == Job.Kind.IMPORT_CORPUS:
        return reverse("admin:experiments_corpus_confirm", args=[job.pk])
    if job.run_id:
        return reverse("admin:experiments_run_change", args=[job.run_id])
    if job.corpus_id:
        return reverse("admin:experiments_corpus_change", args=[job.corpus_id])
    return reverse("admin:experiments_job_change", args=[job.pk])


@admin.register(Job)
class JobAdmin(WorkbenchAdmin[Job]):
    page_template = "admin/experiments/job/page.html"
    list_display = ["__str__", "state", "worker", "created_at"]
    list_filter = ["state", "kind"]
    actions = None

    def has_delete_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        return False  # A job goes with its run or corpus.

    def page_context(self, request: HttpRequest, shown: Job) -> dict[str, Any]:
        context = job_context(shown)
        if shown.predictor and not shown.active:
            context["form"] = TryForm.again(shown.predictor, shown.arguments)
        if shown.folder:
            context |= {
                "facts": (facts := shown.facts()),
                "shown_skipped": f":{MOST_SKIPPED_ROWS_LISTED}",
                "page": Paginator(facts, FACTS_ON_A_PAGE).get_page(request.GET.get("page")),
                "shown_sentences": f":{MOST_SENTENCES_SHOWN}",
                "downloads": FACT_FILES,
                "kept_for": KEPT_FOR,
            }
        return context

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        job = self.get_object(request, object_id)
        if job and page_of(job) != request.path:
            return redirect(page_of(job))
        return super().change_view(request, object_id)

    def extra_views(self) -> dict[str, tuple[str, Callable[..., Any]]]:
        return {
            "progress": ("<int:job_id>/progress/", self.progress),
            "cancel": ("<int:job_id>/cancel/", self.cancel),
            "resume": ("<int:job_id>/resume/", self.resume),
            "download": ("<int:job_id>/downloads/<name>/", self.download),
        }

    def progress(self, request: HttpRequest, job_id: int) -> HttpResponse:
        if not (job := Job.objects.filter(pk=job_id).first()):  # It went with its run.
            return HttpResponseClientRedirect(reverse("admin:experiments_run_changelist"))
        if not job.active:
            return HttpResponseClientRedirect(page_of(job))
        # The curves are redrawn only when there is a new point on them.
        redraw = request.GET.get("epochs") != str(len(job.epochs))
        context = job_context(job) | {"redraw": redraw}
        return render(request, "admin/experiments/job/update.html", context)

    @method_decorator(require_POST)
    def cancel(self, request: HttpRequest, job_id: int) -> HttpResponse:
        jobs.cancel(job_id)
        return redirect(page_of(get_object_or_404(Job, pk=job_id)))

    @method_decorator(require_POST)
    def resume(self, request: HttpRequest, job_id: int) -> HttpResponseBase:
        job = get_object_or_404(Job, pk=job_id)

        def respond() -> HttpResponse:
            jobs.resume(job)
            jobs.send(job)
            return redirect(page_of(job))

        return download_or_explain(request, respond, page_of(job))

    def download(self, request: HttpRequest, job_id: int, name: str) -> HttpResponseBase:
        job = get_object_or_404(Job, pk=job_id)
        return download_or_explain(request, lambda: facts_response(job, name), page_of(job))
