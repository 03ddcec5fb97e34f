"""Reports name runs and ranks, so only researchers see them."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotation.judging.answers import disclosure
from annotation.judging.models import Study
from annotation.judging.views.common import signed_in, study_view
from annotation.reports.downloads import download_response
from annotation.reports.outline import document_of
from annotation.reports.records import is_kept_blind
from annotation.reports.tables.precision import MOST_FACTS


@require_safe
@never_cache
@study_view
def report_page(request: HttpRequest, study: Study) -> HttpResponse:
    user = signed_in(request)
    if not user.is_staff:
        raise Http404
    with disclosure(study, user):
        document = document_of(study, MOST_FACTS)
    context = document.page_context() | {"study": study, "kept_blind": is_kept_blind(study, user)}
    return render(request, "reports/report.html", context)


@require_safe
def download(request: HttpRequest, study_id: int, name: str) -> HttpResponseBase:
    return download_response(get_object_or_404(Study, pk=study_id), signed_in(request), name)
