"""Every address of the site, as each role."""

import json
import re
from uuid import uuid4

import pytest
from django.contrib.auth.models import User
from django.db.models import F
from django.test import Client
from django.urls import reverse

from annotation.judging.answers import member_of
from annotation.judging.members import add_member, invite, remove_member
from annotation.judging.models import Entry, Judgement, Study, Task
from modeling.experiments.models import Run
from tests.acts import answer, both_answer, task_of
from tests.addresses import routes

PUBLIC = {"login", "admin:login", "join"}
SIGNED_IN = PUBLIC | {"home", "api_token", "password_change"}
DECIDING = SIGNED_IN | {"inbox", "thread", "sheets", "sheet_download", "label_studio_config"}
ANNOTATING = DECIDING | {"desk", "answer", "own_answers"}


def every_address(study, task):
    return [(name, each) for name, _, addresses in routes(study, task) for each in addresses]


def reachable(client, study, task):
    """What each address shows, without what differs from one request to the next."""
    pages = {}
    for name, address in every_address(study, task):
        queries = [f"?format={each}" for each in ("csv", "json")] if "sheet" in name else [""]
        for query in queries:
            page = client.get(address + query)
            if page.status_code == 200:
                text = page.getvalue().decode(errors="replace")
                pages[name, address + query] = re.sub(r"\b(\w{64}|[\da-f-]{36})\b", "", text)
    return pages


def pages_in(reached):
    return {name for name, _ in reached if not name.startswith(("api:", "health"))}


@pytest.fixture
def cast(make_study, first, second, outsider, researcher):
    judge, leaver = (User.objects.create(username=name) for name in ("judge", "leaver"))
    study = make_study(kind="selector", adjudicator=judge)
    remove_member(add_member(study, leaver))
    invite(study)
    people = {"annotator": first, "adjudicator": judge, "leaver": leaver}
    return study, people | {"outsider": outsider, "researcher": researcher, "nobody": None}


@pytest.fixture
def study(cast):
    return cast[0]


@pytest.fixture
def task(study):
    return study.tasks.filter(entries__role="top", item__head="Person0").get()


@pytest.mark.parametrize(
    ("role", "expected"),
    [
        ("nobody", PUBLIC),
        ("outsider", SIGNED_IN),
        ("leaver", SIGNED_IN),
        ("adjudicator", DECIDING),
        ("annotator", ANNOTATING),
    ],
)
def test_each_role_reaches_its_own_pages_and_never_a_run(
    cast, task, first, second, client_of, role, expected
):
    study, people = cast
    for user, verdict in (first, "yes"), (second, "no"):
        answer(study, user, task, verdict)
    reached = reachable(client_of(people[role]) if people[role] else Client(), study, task)
    assert pages_in(reached) == expected
    assert not [page for page, text in reached.items() if "secret-system" in text]
    if expected <= SIGNED_IN:
        assert not [page for page, text in reached.items() if "Person0" in text]


def test_a_researcher_opens_every_page_without_an_error(study, task, researcher, client_of):
    for member in study.members.filter(left_at=None):
        answer(study, member.user, task, "unsure")
    reached = reachable(client_of(researcher), study, task)
    assert {"report", "download", "thread", "admin:judging_study_change"} < pages_in(reached)
    corpus_pages = {f"admin:experiments_corpus_{name}" for name in ("browse", "bag", "export")}
    assert corpus_pages < pages_in(reached)
    assert len(reached) > 60


@pytest.mark.parametrize("role", ["nobody", "outsider", "leaver", "adjudicator", "annotator"])
def test_only_a_researcher_changes_a_study(cast, task, client_of, role):
    study, people = cast

    def state():
        tables = [model.objects.values() for model in (Study, Run, Judgement)]
        tables += User.objects.values("pk"), study.members.values("user", "left_at")
        return [list(rows.order_by("pk")) for rows in tables], study.invitations.count()

    before = state()
    form = {"post": "yes", "paused": True, "token": uuid4(), "note": "Because"}
    client = client_of(people[role]) if people[role] else Client()
    for name, address in every_address(study, task):
        if not re.search("logout|join", name):
            client.post(address, form)
            for method in "PUT", "PATCH", "DELETE":
                client.generic(method, address, json.dumps({"paused": True}), "application/json")
    assert state() == before


def test_nothing_that_an_annotator_reaches_depends_on_what_is_hidden(
    study, task, first, second, client_of
):
    """Rule 1: change each secret, and every page and API response stays the same."""
    client, partners = client_of(first), study.tasks.exclude(pk=task.pk).order_by("position")[:3]
    answer(study, first, task, "yes")
    for each in partners:
        answer(study, second, each, "yes")
    reachable(client, study, task)  # The first visit to the desk claims an item.
    before = reachable(client, study, task)

    Run.objects.update(name="renamed", held_out={})
    Entry.objects.update(rank=1000 - F("rank"), gold=~F("gold"), decision=0)
    Task.objects.update(cohort=7)
    Task.objects.filter(seats__answer="").update(expected="no")  # The one on the desk.
    for each in partners:
        answer(study, second, each, "no", note="A partner's note")
    after = reachable(client, study, task)
    assert [page for page in before | after if before.get(page) != after.get(page)] == []


def test_the_desk_is_the_same_whatever_the_partner_answered(study, task, first, second, client_of):
    client = client_of(first)
    answer(study, first, task, "yes")
    addresses = [reverse(name, args=[study.pk]) for name in ("desk", "own_answers", "sheets")]
    addresses += ["/", reverse("answer", args=[study.pk, task.pk])]

    def pages():
        return [re.sub(r'token" value="[^"]+', "", client.get(each).text) for each in addresses]

    before = pages()
    for verdict in "yes", "no":
        answer(study, second, task, verdict)
        assert pages() == before
    assert not member_of(study, first).seats.filter(locked=True).exists()


def test_a_third_annotator_sees_no_dispute_of_others(
    make_study, first, second, outsider, client_of
):
    study = make_study(annotators=[first, second, outsider])
    both_answer(study, 0, "yes", "no")
    client, task = client_of(outsider), task_of(study, 0)
    assert client.get(reverse("thread", args=[study.pk, task.pk])).status_code == 404
    assert "Person0" not in client.get(reverse("inbox", args=[study.pk])).text
