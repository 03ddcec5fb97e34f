"""Downloading a sheet and uploading it filled. `?for=` says whose, among those on offer."""

from collections.abc import Sequence
from dataclasses import dataclass

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from annotation.judging.answers import disclosure, record_answers
from annotation.judging.ledger import Applied, Submission
from annotation.judging.models import Member, Study
from annotation.judging.resolution import decide, may_decide
from annotation.judging.sheet_process import read_confined
from annotation.judging.sheets import FORMATS, Sheet, labelling_config, store_sheet, write_sheet
from annotation.judging.views.common import signed_in, study_view
from modeling.errors import InputError
from modeling.experiments import files
from modeling.experiments.downloads import attachment


@dataclass(frozen=True)
class Offer:
    """A sheet that a user may take and bring back: an annotator's, or else the disputes."""

    study: Study
    user: User
    member: Member | None = None

    @property
    def key(self) -> str:
        return str(self.member.user_id) if self.member else "disputes"

    @property
    def is_own(self) -> bool:
        return self.member is not None and self.member.user_id == self.user.pk

    @property
    def title(self) -> str:
        if self.member is None:
            return "Disputes"
        return "Your items" if self.is_own else f"Items of {self.member.user}"

    def sheet(self) -> Sheet:
        if self.member is None:
            return Sheet.of_disputes(self.study, self.user)
        return Sheet.of_member(self.member)

    def store(self, submissions: Sequence[Submission]) -> Applied:
        if self.member is None:
            return decide(self.study, self.user, submissions)
        if self.is_own:
            return record_answers(self.member, submissions)
        with disclosure(self.study, self.user):  # “Stored already” tells what the other said.
            return record_answers(self.member, submissions)


class UploadForm(forms.Form):
    file = forms.FileField()
    from_user = forms.CharField(required=False)
    simulated = forms.BooleanField(required=False)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@study_view
def page(request: HttpRequest, study: Study) -> HttpResponse:
    offer, offers = _offers(request, study)
    problems = []
    if request.method == "POST":
        try:
            messages.success(request, _upload(request, offer))
            return redirect(request.get_full_path())
        except InputError as error:
            problems = str(error).splitlines()
    context = {
        "study": study,
        "offer": offer,
        "offers": offers,
        # A count of disputes would lock the viewer's answers.
        "remaining": offer.sheet().tasks.count() if offer.member else None,
        "problems": problems,
        "given": request.POST,
    }
    return render(request, "judging/sheets.html", context, status=409 if problems else 200)


@require_safe
@never_cache
@study_view
def download(request: HttpRequest, study: Study) -> FileResponse:
    offer, _ = _offers(request, study)
    extension = request.GET.get("format", "")
    if extension not in FORMATS:
        raise Http404
    whose = offer.member.user if offer.member else offer.key
    # Sent from disk once it is whole, so that disputes lock answers before a byte is seen.
    return attachment(
        f"{study} {whose}",
        f".{extension}",
        lambda file: write_sheet(file, offer.sheet(), extension),
        FORMATS[extension].media_type,
    )


@require_safe
@study_view
def label_studio_config(request: HttpRequest, study: Study) -> HttpResponse:
    """As plain text, to be copied."""
    return HttpResponse(labelling_config(study.guideline), "text/plain; charset=utf-8")


def _offers(request: HttpRequest, study: Study) -> tuple[Offer, list[Offer]]:
    """The chosen one, and all. The user's own comes first."""
    user = signed_in(request)
    members = study.members.filter(left_at=None).select_related("user").order_by("user__username")
    offers = [Offer(study, user, each) for each in members if user.is_staff or each.user == user]
    offers.sort(key=lambda offer: not offer.is_own)
    if may_decide(study, user):
        offers.append(Offer(study, user))
    for offer in offers:
        if request.GET.get("for", offer.key) == offer.key:
            return offer, offers
    raise Http404


def _upload(request: HttpRequest, offer: Offer) -> str:
    if not (offer.is_own or "for" in request.GET):
        raise InputError("Choose whose sheet this is.")
    form = UploadForm(request.POST, request.FILES)
    if not form.is_valid():
        raise InputError("\n".join(str(each) for field in form for each in field.errors))
    given = form.cleaned_data
    with files.briefly_stored(given["file"]) as path:
        receipt = store_sheet(
            path,
            offer.store,
            from_user=given["from_user"],
            simulated=given["simulated"],
            read=read_confined,
        )
    return f"{path.name}: {receipt}"
