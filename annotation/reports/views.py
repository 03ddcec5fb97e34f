"""Reports name runs and ranks, so only researchers see them."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotation.judging.answers import disclosure
from annotation.judging.models import Study
from annotation.judging.views.common import signed_in, study_view
from annotation.reports.formats import FORMATS
from annotation.reports.report import Report, build_report
from annotation.reports.tables import caveats_of, summary_of, tables_of
from modeling.experiments.charts import precision_recall_figure


@require_safe
@never_cache
@study_view
def report_page(request: HttpRequest, study: Study) -> HttpResponse:
    report = _report_for(request, study)
    curves = [(run.name, run.held_out[study.test_set]) for run in study.runs.order_by("studyrun")]
    title = f"Held-out precision and recall: {study.get_test_set_display().lower()}"
    context = {
        "study": study,
        "summary": summary_of(report),
        "caveats": caveats_of(report),
        "tables": tables_of(report),
        "figure": precision_recall_figure(curves, title),
        "formats": FORMATS,
    }
    return render(request, "reports/report.html", context)


@require_safe
@never_cache
@study_view
def export(request: HttpRequest, study: Study, extension: str) -> HttpResponse:
    if extension not in FORMATS:
        raise Http404
    chosen = FORMATS[extension]
    name = f"{slugify(study.name, allow_unicode=True) or 'report'}.{extension}"
    return HttpResponse(
        chosen.render(_report_for(request, study)),
        f"{chosen.media_type}; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


def _report_for(request: HttpRequest, study: Study) -> Report:
    user = signed_in(request)
    if not user.is_staff:
        raise Http404
    with disclosure(study, user):
        return build_report(study)
