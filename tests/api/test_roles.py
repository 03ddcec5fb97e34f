"""Every operation as each role, and what an annotator can learn from them."""

import re

import pytest
from django.test import Client
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema
from jsonschema import Draft202012Validator

from tests.acts import answer, both_answer, task_of
from tests.api.calls import CHECKS, Caller, schema, tried


def responses(user, requests):
    caller = Caller(user)
    return {name: tried(caller, *request) for name, request in requests.items()}


def test_an_outsider_is_told_why_and_sees_no_study(requests, outsider):
    refusals = [each for each in responses(outsider, requests).values() if each.status_code >= 300]
    assert {bool(each.json()["detail"]) for each in refusals} == {True}
    assert Caller(outsider).rows("studies/") == []


def test_without_a_token_every_call_gets_401(requests):
    requests |= {path: ("GET", path, None) for path in ("schema/", "nothing/")}
    assert {each.status_code for each in responses(None, requests).values()} == {401}
    assert "Bearer TOKEN" in Caller().refusal("GET", "studies/")[1]
    wrong = Client().get("/api/studies/", headers={"Authorization": "Bearer wrong"})
    assert (wrong.status_code, wrong["WWW-Authenticate"]) == (401, "Bearer")
    assert Client().get("/api/docs/").url == "/sign-in/?next=/api/docs/"


def test_a_session_works_but_writes_need_the_csrf_token(study, first):
    client, address = Client(enforce_csrf_checks=True), f"/api/studies/{study.pk}/next/"
    client.force_login(first)
    docs = client.get("/api/docs/").text
    *static, script = re.findall(r'(?:src|href)="(.*?)"', docs)
    assert all(each.startswith("/static/") for each in static)
    assert client.generic("POST", address).status_code == 403
    [token] = re.findall(r'headers\["X-CSRFTOKEN"] = "(\w+)"', client.get(script).text)
    assert client.generic("POST", address, headers={"X-CSRFToken": token}).json()["next"]


def test_the_schema_is_valid_and_made_without_warnings(first):
    validate_schema(schema())
    assert not GENERATOR_STATS
    assert Caller(first).get("schema/")["paths"].keys() == schema()["paths"].keys()


def test_responses_are_as_the_schema_says(requests, researcher, first):
    described = {
        operation["operationId"]: operation["responses"]
        for operations in schema()["paths"].values()
        for operation in operations.values()
    }
    for user in researcher, first:
        for name, response in responses(user, requests).items():
            status = str(response.status_code) if response.status_code < 300 else "4XX"
            content = described[name][status].get("content")
            if content and not response.streaming:
                shape = content["application/json"]["schema"]
                validator = Draft202012Validator(shape | {"components": schema()["components"]})
                validator.validate(response.json())


def test_nothing_tells_an_annotator_about_runs_or_checks(requests, first, adjudicator):
    secrets = "secret-system|" + '"(runs?|rank|score|gold|decision|cohort|position|expected)":'
    for user in first, adjudicator:
        for name, response in responses(user, requests).items():
            assert not re.search(secrets, response.text), name
            assert "no-store" in response["Cache-Control"]
        shown = Caller(user).get(requests["studies_retrieve"][1])
        assert shown.keys() == {"id", "name", "state", "progress"}


def test_the_desk_is_the_same_whatever_the_partner_answered(study, first, second):
    caller, address = Caller(first), f"studies/{study.pk}/"
    caller.post(f"{address}next/")
    task = both_answer(study, 0, "yes")
    reads = ["studies/", address, f"{address}answers/", f"{address}answers/{task.pk}/"]

    def seen():
        repeated = caller.post(f"{address}answers/", item=task.pk, verdict="yes")
        return [repeated, caller.post(f"{address}next/"), *map(caller.get, reads)]

    before = seen()
    for verdict in "yes", "no":
        answer(study, second, task, verdict, note="partner's")
        assert seen() == before
    assert caller.post(f"{address}answers/", item=task.pk, verdict="no")["stored"]


@pytest.mark.parametrize(("method", "action"), [("GET", ""), ("POST", "discuss/")])
def test_a_hidden_item_is_refused_like_none_at_all(lead, study, first, second, method, action):
    lead.post(f"studies/{study.pk}/checks/import/", table=CHECKS.encode())
    check = study.tasks.exclude(expected="").get()
    for user in first, second:
        answer(study, user, check, "no")
    partners, own = answer(study, second, task_of(study, 0), "no"), both_answer(study, 1, "no")
    caller, items = Caller(first), f"studies/{study.pk}/items/"
    numbers = 1, check.pk, partners.pk, own.pk
    [(status, _)] = {caller.refusal(method, f"{items}{n}/{action}", note="?") for n in numbers}
    assert (status, caller.rows(items)) == (404, [])


@pytest.mark.parametrize(
    "call",
    ["GET items/", "GET items/{}/", "GET items/1/", "POST items/{}/decide/", "GET items/?page=9"],
)
def test_whatever_may_tell_of_the_partners_answer_locks_ones_own(study, first, call):
    caller, address, task = (
        Caller(first),
        f"studies/{study.pk}/",
        both_answer(study, 0, "yes", "no"),
    )
    method, path = call.format(task.pk).split()
    caller.send(method, address + path, {"verdict": "yes"})
    status, why = caller.refusal("POST", f"{address}answers/", item=task.pk, verdict="no")
    assert (status, "is locked" in why) == (422, True)


@pytest.mark.parametrize("path", ["dashboard/", "report/", "downloads/judgements.csv/"])
def test_figures_lock_the_answers_of_a_researcher_who_annotates(
    make_study, lead, researcher, first, path
):
    study = make_study(annotators=[researcher, first])
    address, _ = f"studies/{study.pk}/", both_answer(study, 0, "yes", "no")
    lead.get(address)
    assert [row["locked"] for row in lead.rows(f"{address}answers/")] == [False]
    lead.send("GET", address + path).getvalue()
    assert [row["locked"] for row in lead.rows(f"{address}answers/")] == [True]
