"""Disputes. Each page here discloses partners' answers, and so locks the viewer's own."""

from uuid import uuid4

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from annotation.judging import resolution
from annotation.judging.answers import disclosure
from annotation.judging.models import Study, Task
from annotation.judging.views.common import signed_in, study_view, submission_of

PAGE_SIZE = 50


@require_safe
@never_cache
@study_view
def inbox(request: HttpRequest, study: Study) -> HttpResponse:
    user = signed_in(request)
    state = Task.State.SETTLED if "settled" in request.GET else Task.State.DISPUTED
    with disclosure(study, user):
        tasks = resolution.visible_to(study, user).filter(state=state)
        listed = tasks.select_related("item").prefetch_related("seats__member__user")
        page = Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page"))
        return render(request, "judging/inbox.html", {"study": study, "page": page, "state": state})


@require_safe
@never_cache
@study_view
def thread(request: HttpRequest, study: Study, task_id: int) -> HttpResponse:
    user = signed_in(request)
    with disclosure(study, user):
        task = get_object_or_404(resolution.visible_to(study, user), pk=task_id)
        seats = list(task.seats.select_related("member__user").order_by("member"))
        context = {
            "study": study,
            "task": task,
            "seats": seats,
            "history": task.history.select_related("user"),
            "has_seat": any(seat.member.user == user for seat in seats),
            "may_decide": resolution.may_decide(study, user),
            "next_dispute": _next_dispute(request, study, task_id),
            "token": uuid4(),
        }
        return render(request, "judging/thread.html", context)


@require_POST
@study_view
def act(request: HttpRequest, study: Study, task_id: int, action: str) -> HttpResponse:
    user, submission = signed_in(request), submission_of(request, task_id)
    match action:
        case "discuss":
            resolution.discuss(study, user, submission)
        case "decide":
            resolution.decide(study, user, [submission])
        case "reopen":
            resolution.reopen(study, user, submission)
        case _:
            raise Http404
    task = study.tasks.get(pk=task_id)
    if task.state == Task.State.OPEN:
        messages.success(request, f"Item {task_id} is now in the annotators' queue.")
        return redirect("inbox", study.pk)
    if task.state == Task.State.DISPUTED or not submission.verdict:
        return redirect("thread", study.pk, task_id)
    messages.success(request, f"Item {task_id} is settled as {task.verdict}.")
    following = _next_dispute(request, study, task_id)
    return redirect("thread", study.pk, following) if following else redirect("inbox", study.pk)


def _next_dispute(request: HttpRequest, study: Study, after: int) -> int | None:
    disputes = resolution.disputes_for(study, signed_in(request)).filter(pk__gt=after)
    return disputes.values_list("pk", flat=True).first()
