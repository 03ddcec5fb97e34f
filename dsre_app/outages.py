"""What the site says of its own state: to a monitor, and to whoever meets a fault."""

import sys

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from modeling.experiments.database import OUTAGES
from modeling.experiments.health import health


@login_not_required
@require_safe
@never_cache
def health_check(request: HttpRequest) -> JsonResponse:
    """Judging needs neither the broker nor a worker, so their absence is no reason to restart."""
    found = health()
    serving = found["database"] and found["storage"]
    whole = found["broker"] and all(found["workers"].values())
    status = "down" if not serving else "ok" if whole else "degraded"
    return JsonResponse({"status": status, **found}, status=200 if serving else 503)


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the exception, which it has logged."""
    match sys.exception():
        case error if isinstance(error, OUTAGES):
            status, cause = 503, "The database cannot be reached, or its disk is full."
        case OSError():
            status, cause = 503, "The file storage cannot be reached, or is full."
        case _:
            status, cause = 500, "DSRE has met a fault of its own. The server's log says where."
    message = f"{cause} What was stored before is safe. Try again in a moment."
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    if "HX-Request" in request.headers:  # The desk shows plain text beside the unsaved answer.
        return HttpResponse(message, "text/plain; charset=utf-8", status=status)
    # Without the request, whose account would be looked up in the database.
    return HttpResponse(render_to_string("500.html", {"cause": message}), status=status)
