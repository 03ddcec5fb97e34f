"""The desk. Nothing here may depend on a run or on another annotator's answer."""

from uuid import uuid4

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import replace_url

from annotation.judging import queue
from annotation.judging.models import Member, Study, Verdict
from annotation.judging.turns import Turn
from annotation.judging.views.common import (
    page_of,
    showing_refusals,
    signed_in,
    study_view,
    submission_of,
    turn_or_404,
)


@require_safe
@never_cache
def desk(request: HttpRequest, study_id: int) -> HttpResponse:
    return _show(request, turn_or_404(request, study_id))


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@showing_refusals
def answer(request: HttpRequest, study_id: int, task_id: int) -> HttpResponse:
    """GET reopens the annotator's own answer. POST stores one and shows the next item."""
    if request.method != "POST":
        member = _member(request, study_id)
        answers = queue.answers_of(member).select_related("task__item")
        return _show(request, Turn(member, get_object_or_404(answers, task=task_id)))
    submission = submission_of(request, task_id)
    turn = turn_or_404(request, study_id, submission)
    if not _from_htmx(request):
        return redirect("desk", study_id)
    response = _show(request, turn, saved=submission.verdict)
    # Only a revision is made at another address, and changing it costs the browser a frame.
    if request.POST.get("replaces"):
        return replace_url(response, reverse("desk", args=[study_id]))
    return response


@require_safe
@never_cache
def back(request: HttpRequest, study_id: int, task_id: int | None = None) -> HttpResponse:
    """To the answer before the one on this task, or to the latest."""
    answers = queue.answers_of(_member(request, study_id))
    if task_id is not None:
        answers = answers.filter(
            claimed_at__lte=get_object_or_404(answers, task=task_id).claimed_at
        )
    earlier = answers.exclude(task=task_id).values_list("task", flat=True).first() or task_id
    return redirect("answer", study_id, earlier) if earlier else redirect("desk", study_id)


@require_safe
@never_cache
@study_view
def own_answers(request: HttpRequest, study: Study) -> HttpResponse:
    answers = queue.answers_of(_member(request, study.pk)).prefetch_related("task__item")
    if (shown := request.GET.get("answer")) in Verdict.values:
        answers = answers.filter(answer=shown)
    context = {"study": study, "page": page_of(request, answers), "verdicts": Verdict}
    return render(request, "judging/answers.html", context)


def _member(request: HttpRequest, study_id: int) -> Member:
    return get_object_or_404(signed_in(request).memberships, study=study_id, left_at=None)


def _show(request: HttpRequest, turn: Turn, saved: str = "") -> HttpResponse:
    study = turn.member.study
    context = {"study": study, "guideline": study.guideline, "saved": saved, "token": uuid4()}
    context |= turn._asdict()
    template = "judging/desk_card.html" if _from_htmx(request) else "judging/desk.html"
    return render(request, template, context)


def _from_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))
