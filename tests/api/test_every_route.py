"""Who is let in at every page, admin action, download and API call. Nobody else may be."""

from fnmatch import fnmatch
from uuid import uuid4

import pytest
from django.contrib.auth.models import User
from django.http.request import HttpHeaders
from django.test import Client
from django.urls import resolve

from dsre_app.api.tokens import issue_token
from modeling.experiments.models import Experiment, Job, Run
from tests.acts import task_of
from tests.addresses import routes
from tests.api.calls import Caller, tried

RESEARCHER, ANNOTATOR = {"researcher"}, {"annotator"}
DECIDERS = RESEARCHER | {"adjudicator"}
PARTICIPANTS = DECIDERS | ANNOTATOR
ACCOUNTS = PARTICIPANTS | {"outsider"}
ANYONE = ACCOUNTS | {"anonymous", "deactivated"}

# A route by its name or else its path, and an API call by its operation. The first match counts.
CLASSES = [
    (ANYONE, "login join password_reset health admin:login"),
    (ACCOUNTS, "home logout api_token password_change /admin/password_change/"),
    (ACCOUNTS, "api:schema api:docs api:users_me api:studies_list"),
    (PARTICIPANTS, "inbox thread act sheets sheet_download label_studio_config"),
    (PARTICIPANTS, "api:studies_retrieve api:studies_guideline"),
    (PARTICIPANTS, "api:items_list api:items_retrieve api:items_discuss"),
    (DECIDERS, "api:items_decide"),
    (ANNOTATOR, "desk answer back own_answers api:judging_*"),
    (set(), "api:/api/ admin:/admin/<url>"),  # They answer for addresses that do not exist.
    (ACCOUNTS, "admin:password_change admin:logout"),  # These only send an annotator elsewhere.
    (RESEARCHER, "report download new_facts new_facts_download admin:* api:*"),
]
# Even a researcher may find nothing at these. Any other route must let its roles in.
UNUSED = "admin:view_on_site admin:autocomplete admin:*_delete admin:*_add admin:*_skipped"


def matches(name, patterns):
    return any(fnmatch(name, pattern) for pattern in patterns.split())


@pytest.fixture
def people(researcher, first, adjudicator, outsider):
    former = User.objects.create(username="former", is_staff=True, is_superuser=True)
    members = {"researcher": researcher, "annotator": first, "adjudicator": adjudicator}
    return members | {"outsider": outsider, "deactivated": former}


@pytest.fixture
def cast(people, client):
    """For each role, the headers of its session and those of its token."""
    headers = {"anonymous": [{"Cookie": ""}] * 2}
    for role, user in people.items():
        client.force_login(user)
        session = {"Cookie": f"sessionid={client.cookies.pop('sessionid').value}"}
        headers[role] = session, {"Cookie": "", "Authorization": f"Bearer {issue_token(user)}"}
    User.objects.filter(username="former").update(is_active=False)  # This revokes nothing.
    return headers


def test_every_route_lets_in_its_roles_and_no_other(study, requests, cast):
    caller = Caller()
    caller.client = Client()

    def may_call(headers, operation):
        caller.client.defaults = HttpHeaders.to_wsgi_names(headers)
        return tried(caller, *requests[operation]).status_code < 300

    def may_open(role, address):
        caller.client.defaults = HttpHeaders.to_wsgi_names(cast[role][0])
        query = "?format=csv" if "sheets" in address else ""
        form = {"token": uuid4(), "verdict": "yes", "file": b""}
        return lets_in(tried(caller, "GET", address + query, None)) or lets_in(
            tried(caller, "POST", address, form)
        )

    Job.objects.create(kind=Job.Kind.IMPORT_CORPUS, arguments={"name": "a corpus"})
    ids = [row.pk for model in (Run, Job, Experiment, User) for row in model.objects.all()]
    admitted = []
    for name, view, addresses in routes(study, task_of(study, 0), ids=ids):
        if hasattr(view, "actions"):
            calls = [each for each, (_, path, _) in requests.items() if resolve(path).func is view]
            assert len(calls) == len(set(view.actions.values())), f"{name} is not in the schema"
            admitted += [
                (f"api:{call}", {role for role in cast if may_call(cast[role][way], call)})
                for call in calls
                for way in (0, 1)
            ]
            continue
        if name.startswith("admin:"):  # Of all the ids, one that is there will do.
            addresses = [next((a for a in addresses if may_open("researcher", a)), addresses[0])]
        admitted.append((name, {r for r in cast if any(may_open(r, a) for a in addresses)}))
    wrong = {}
    for name, roles in admitted:
        meant = next((who for who, names in CLASSES if matches(name, names)), "not classified")
        if roles != meant and (roles or not matches(name, UNUSED)):
            wrong[name] = f"{roles}, but should be {meant}"
    assert wrong == {}


def lets_in(response):
    sent_away = matches(response.get("Location", ""), "/sign-in/* /admin/login/*")
    return response.status_code not in (401, 403, 404, 405) and not sent_away
