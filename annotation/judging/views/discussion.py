"""Disputes. Each page here discloses partners' answers, and so locks the viewer's own."""

from uuid import uuid4

from django.contrib import messages
from django.db.models import Prefetch, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from annotation.judging import resolution
from annotation.judging.answers import disclosure
from annotation.judging.models import Judgement, Study, Task
from annotation.judging.views.common import page_of, signed_in, study_view, submission_of
from modeling.textfiles import printable

_LONGEST_SEARCH = 200


@require_safe
@never_cache
@study_view
def inbox(request: HttpRequest, study: Study) -> HttpResponse:
    user = signed_in(request)
    state = Task.State.SETTLED if "settled" in request.GET else Task.State.DISPUTED
    search = printable(request.GET.get("q", ""))[:_LONGEST_SEARCH].strip()
    with disclosure(study, user):
        tasks = _matching(resolution.visible_to(study, user).filter(state=state), search)
        blind = Judgement.Kind.ANSWER, Judgement.Kind.REVISION
        remarks = Judgement.objects.exclude(kind__in=blind).select_related("user").reverse()
        shown = "item", "seats__member__user", Prefetch("history", remarks, to_attr="remarks")
        page = page_of(request, tasks.prefetch_related(*shown))
        context = {"study": study, "page": page, "state": state, "search": search}
        return render(request, "judging/inbox.html", context)


@require_safe
@never_cache
@study_view
def thread(request: HttpRequest, study: Study, task_id: int) -> HttpResponse:
    user = signed_in(request)
    with disclosure(study, user):
        task = get_object_or_404(resolution.visible_to(study, user), pk=task_id)
        seats = list(task.seats.select_related("member__user").order_by("member"))
        disputes = resolution.disputes_for(study, user)
        context = {
            "study": study,
            "guideline": study.guideline,
            "task": task,
            "seats": seats,
            "history": task.history.select_related("user"),
            "has_seat": any(seat.member.user == user for seat in seats),
            "may_decide": resolution.may_decide(study, user),
            "disputes": disputes.count(),
            "previous_dispute": _first(disputes.filter(position__lt=task.position).reverse()),
            "next_dispute": _first(disputes.filter(position__gt=task.position)),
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
    if not submission.verdict:
        return redirect("thread", study.pk, task_id)
    outcome = f"is settled as {task.verdict}" if task.verdict else "is still in dispute"
    link = reverse("thread", args=[study.pk, task_id])
    messages.success(
        request, format_html('Saved. <a href="{}">Item {}</a> {}.', link, task_id, outcome)
    )
    following = _first(resolution.disputes_for(study, user).filter(position__gt=task.position))
    return redirect("thread", study.pk, following) if following else redirect("inbox", study.pk)


def _matching(tasks: QuerySet[Task], search: str) -> QuerySet[Task]:
    if not search:
        return tasks
    found = Q(pk=int(search)) if search.isdecimal() else Q()
    for field in "head", "tail", "relation":
        found |= Q(**{f"item__{field}__icontains": search})
    return tasks.filter(found)


def _first(tasks: QuerySet[Task]) -> int | None:
    return tasks.values_list("pk", flat=True).first()
