"""What the judging pages share: who may see a study, and how a submit is read or refused."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, cast

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import ObjectDoesNotExist
from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404

from annotation.judging.ledger import Submission
from annotation.judging.models import Study, Verdict
from annotation.judging.progress import studies_of
from annotation.judging.turns import Turn, take_turn
from modeling.errors import InputError

PAGE_SIZE = 50


def signed_in(request: HttpRequest) -> User:
    return cast(User, request.user)  # The site's middleware lets nobody else through.


def showing_refusals[**Arguments](
    view: Callable[Arguments, HttpResponseBase],
) -> Callable[Arguments, HttpResponseBase]:
    @wraps(view)
    def wrapped(*args: Arguments.args, **kwargs: Arguments.kwargs) -> HttpResponseBase:
        try:
            return view(*args, **kwargs)
        except InputError as error:
            return HttpResponse(str(error), "text/plain; charset=utf-8", status=409)

    return wrapped


def study_view[**Arguments](
    view: Callable[Concatenate[HttpRequest, Study, Arguments], HttpResponseBase],
) -> Callable[..., HttpResponseBase]:
    """Loads the study if the user has a part in it, and answers a refusal with its message."""

    @showing_refusals
    @wraps(view)
    def wrapped(
        request: HttpRequest, study_id: int, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> HttpResponseBase:
        study = get_object_or_404(studies_of(signed_in(request)), pk=study_id)
        return view(request, study, *args, **kwargs)

    return wrapped


def turn_or_404(request: HttpRequest, study_id: int, submission: Submission | None = None) -> Turn:
    try:
        return take_turn(study_id, signed_in(request), submission)
    except ObjectDoesNotExist:
        raise Http404 from None


def page_of[Row: Model](request: HttpRequest, listed: QuerySet[Row]) -> Page[Row]:
    return Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page"))


class SubmissionForm(forms.Form):
    verdict = forms.ChoiceField(choices=Verdict.choices, required=False)
    support = forms.IntegerField(min_value=1, max_value=2**31 - 1, required=False)
    milliseconds = forms.IntegerField(min_value=0, required=False)
    token = forms.UUIDField()


def submission_of(request: HttpRequest, task_id: int) -> Submission:
    form = SubmissionForm(request.POST)
    if not form.is_valid():
        raise InputError(f"The form's {' and '.join(form.errors)} could not be read.")
    given = form.cleaned_data
    return Submission(
        task_id,
        verdict=given["verdict"],
        note=request.POST.get("note", ""),
        support=given["support"],
        milliseconds=given["milliseconds"],
        token=given["token"],
        replaces=request.POST.get("replaces"),
    )
