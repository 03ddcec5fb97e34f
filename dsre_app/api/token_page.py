from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from annotation.judging.views.common import signed_in
from dsre_app.api.models import Token
from dsre_app.api.tokens import issue_token, revoke_token


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def token_page(request: HttpRequest) -> HttpResponse:
    """A new key is shown in the answer to the POST, so that no session or cookie ever holds it."""
    user, key = signed_in(request), None
    if "revoke" in request.POST:
        revoke_token(user)
    elif "issue" in request.POST:
        key = issue_token(user)
    context = {"key": key, "token": Token.objects.filter(user=user).first()}
    return render(request, "api/token.html", context)
