from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from annotation.judging.progress import studies_of
from annotation.judging.views.common import signed_in


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    memberships = user.memberships.filter(left_at=None).select_related("study")
    members = {member.study_id: member for member in memberships}
    studies = [(study, members.get(study.pk)) for study in studies_of(user)]
    return render(request, "judging/home.html", {"studies": studies})
