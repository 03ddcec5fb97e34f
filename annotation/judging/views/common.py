"""What the judging pages share: who may see a study, and how a submit is read or refused."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, cast

from django import forms
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from annotation.judging.ledger import Submission
from annotation.judging.models import Study, Verdict
from annotation.judging.progress import studies_of
from modeling.errors import InputError

Arguments = ParamSpec("Arguments")


def signed_in(request: HttpRequest) -> User:
    return cast(User, request.user)  # The site's middleware lets nobody else through.


def study_view(
    view: Callable[Concatenate[HttpRequest, Study, Arguments], HttpResponse],
) -> Callable[..., HttpResponse]:
    """Loads the study if the user has a part in it, and answers a refusal with its message."""

    @wraps(view)
    def wrapped(
        request: HttpRequest, study_id: int, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> HttpResponse:
        study = get_object_or_404(studies_of(signed_in(request)), pk=study_id)
        try:
            return view(request, study, *args, **kwargs)
        except InputError as error:
            return HttpResponse(str(error), "text/plain; charset=utf-8", status=409)

    return wrapped


class SubmissionForm(forms.Form):
    verdict = forms.ChoiceField(choices=Verdict.choices, required=False)
    support = forms.IntegerField(min_value=1, required=False)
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
    )
