"""The desk. Nothing here may depend on a run or on another annotator's answer."""

from typing import Any
from uuid import uuid4

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import replace_url

from annotation.judging import queue
from annotation.judging.answers import record_answers
from annotation.judging.models import Member, Seat, Study
from annotation.judging.views.common import signed_in, study_view, submission_of


@require_safe
@never_cache
@study_view
def desk(request: HttpRequest, study: Study) -> HttpResponse:
    return _next_item(request, _member(request, study))


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@study_view
def answer(request: HttpRequest, study: Study, task_id: int) -> HttpResponse:
    """GET reopens the annotator's own answer. POST stores one and shows the next item."""
    member = _member(request, study)
    if request.method != "POST":
        answered = member.seats.exclude(answer="").select_related("task__item")
        return _show(request, member, get_object_or_404(answered, task=task_id))
    record_answers(member, [submission_of(request, task_id)])
    if not _from_htmx(request):
        return redirect("desk", study.pk)
    return replace_url(_next_item(request, member), reverse("desk", args=[study.pk]))


def _member(request: HttpRequest, study: Study) -> Member:
    member = get_object_or_404(study.members, user=request.user)
    member.user = signed_in(request)  # Loaded already.
    return member


def _next_item(request: HttpRequest, member: Member) -> HttpResponse:
    return _show(request, member, queue.claim_next(member))


def _show(request: HttpRequest, member: Member, seat: Seat | None) -> HttpResponse:
    context: dict[str, Any] = {
        "study": member.study,
        "member": member,
        "seat": seat,
        "token": uuid4(),
        "previous": queue.answers_of(member).values_list("task", flat=True).first(),
        "held_by_others": 0 if seat else queue.held_by_others(member),
    }
    template = "judging/desk_card.html" if _from_htmx(request) else "judging/desk.html"
    return render(request, template, context)


def _from_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))
