from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from annotation.judging.members import accept, open_invitations
from annotation.judging.views.common import showing_refusals, signed_in


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@showing_refusals
def join(request: HttpRequest, secret: str) -> HttpResponse:
    """Only a POST uses the link up, since mail programs open links to preview them."""
    invitation = open_invitations().filter(secret=secret).first()
    if invitation is None:
        return render(request, "judging/join.html", status=404)
    posted, known = request.method == "POST", request.user.is_authenticated
    form = UserCreationForm[User](request.POST if posted and not known else None)
    if not (posted and (known or form.is_valid())):
        return render(request, "judging/join.html", {"invitation": invitation, "form": form})
    member = accept(invitation, signed_in(request) if known else form.save(commit=False))
    login(request, member.user, settings.AUTHENTICATION_BACKENDS[-1])
    return redirect("desk", invitation.study_id)
