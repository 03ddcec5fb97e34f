from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.urls import path, re_path
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView
from rest_framework.exceptions import NotAuthenticated, NotFound
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.routers import SimpleRouter
from rest_framework.views import APIView

from dsre_app.api.endpoints import (
    corpora,
    experiments,
    exports,
    jobs,
    judging,
    new_facts,
    people,
    reports,
    resolution,
    runs,
    studies,
)


class Docs(SpectacularSwaggerSplitView):
    """Its script has an address of its own, since the site runs none that is inline."""

    url_name = "api:schema"

    def handle_exception(self, error: Exception) -> Any:
        if isinstance(error, NotAuthenticated):  # A person with a browser, unlike other callers.
            return redirect_to_login(self.request.path)
        return super().handle_exception(error)


class Unknown(APIView):
    schema = None
    permission_classes = [IsAuthenticated]

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        raise NotFound("There is no such address. Each ends in a slash, and /api/docs/ lists them.")


_STUDY = "studies/<id:study_id>"  # The judging pages' addresses register the converter.
router = SimpleRouter(use_regex_path=False)
for prefix, endpoints in [
    (_STUDY, judging.Judging),  # First, since it is called most.
    ("corpora", corpora.Corpora),
    ("corpora", exports.Exports),
    ("methods", runs.Methods),
    ("runs", runs.Runs),
    ("runs", new_facts.NewFacts),
    ("presets", experiments.Presets),
    ("experiments", experiments.Experiments),
    ("jobs", jobs.Jobs),
    ("users", people.Users),
    ("studies", studies.Studies),
    (f"{_STUDY}/members", people.Members),
    (f"{_STUDY}/invitations", people.Invitations),
    (f"{_STUDY}/items", resolution.Items),
    (_STUDY, reports.Reports),
]:
    router.register(prefix, endpoints, basename=endpoints.__name__.lower())

app_name = "api"
urlpatterns = [
    *router.urls,
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("docs/", Docs.as_view(), name="docs"),
    re_path("", Unknown.as_view()),
]
