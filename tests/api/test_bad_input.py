import json
import re

import pytest

from tests.acts import task_of
from tests.api.calls import Caller, tried

ODD_JSON = [
    *('"\\u0000"', '"\\ud800"', '{"\\udfff": 1}', '""', "null", "true", "[]", "[null]", "[[1]]"),
    *('{"a": null}', "-1", "1.5", "9" * 30, f"[{'9' * 30}]", "9" * 400, "1e999", "NaN", '"NaN"'),
]
ODD_TEXT = ["%00", "%ff", "%ed%a0%80", "-1", "0", "1.5", "NaN", "9" * 19, "9" * 5_000, "٣"]


@pytest.fixture
def survives(lead, first):
    """Every refusal is JSON that says why. The test client raises whatever would be a 500."""
    annotator = Caller(first)

    def check(name, method, address, body):
        response = tried(annotator if name.startswith("judging") else lead, method, address, body)
        assert response.status_code < 300 or response.json()["detail"], (address, body)
        return response.status_code

    return check


def test_no_value_of_any_field_breaks_a_call(requests, survives):
    for name, (method, address, body) in requests.items():
        for field, value in (body or {}).items():
            if any(isinstance(each, bytes) for each in body.values()):
                odd_ones = [b"", "text"] if isinstance(value, bytes) else ["\0", "9" * 30, b"file"]
                bodies = [body | {field: odd} for odd in odd_ones]
            else:
                bodies = [json.dumps(body | {field: "@"}).replace('"@"', odd) for odd in ODD_JSON]
            for odd in bodies:
                survives(name, method, address, odd)


def test_no_path_or_query_breaks_a_call(requests, survives):
    for name, (method, address, body) in requests.items():
        for odd in ODD_TEXT:
            for part in re.finditer(r"\d+|second|report\.json|facts\.csv", address):
                changed = address[: part.start()] + odd + address[part.end() :]
                assert survives(name, method, changed, body) == 404, changed
            if name.endswith("_list"):
                for key in "page", "page_size", "name", "corpus", "state":
                    survives(name, method, f"{address}?{key}={odd}", None)


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("{", 400, "JSON parse error"),
        (b"\xff", 400, "JSON parse error"),
        ("[1]", 400, "Expected a dictionary"),
        ("null", 400, "runs: This field is required"),
        ("[" * 9 + "]" * 9, 400, "nested more than 8"),
        ("[" * 100_000, 400, "nested more than 8"),
        ('{"name": "\\ud800"}', 400, "surrogate"),
        ('{"top": ' + "9" * 5_000 + "}", 400, "JSON parse error"),
        ('{"name": "' + "x" * 3_000_000 + '"}', 413, "2,621,440 bytes"),
        ('{"runs": [1.5]}', 400, "A valid integer is required"),
        ('{"annotators": ["nobody"]}', 400, "annotators.0: There is no active account"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unreadable_body_is_refused_with_its_cause(lead, body, status, cause):
    response = lead.send("POST", "studies/", body)
    assert response.status_code == status
    assert cause in response.json()["detail"]


def test_a_misspelt_field_is_refused_and_stores_nothing(study, first):
    caller, answers = Caller(first), f"studies/{study.pk}/answers/"
    given = {"item": task_of(study, 0).pk, "verdict": "yes"}
    status, why = caller.refusal("POST", answers, **given, simulted=True)
    assert (status, why.startswith("simulted: Unknown field")) == (400, True)
    status, why = caller.refusal("POST", answers, **given, support=3)
    assert (status, why.endswith("has no sentence 3.")) == (422, True)
    assert caller.rows(answers) == []
    assert caller.refusal("GET", f"{answers}?limit=1")[0] == 400


def test_a_wrong_address_method_or_media_type_says_so(lead):
    assert "ends in a slash" in lead.refusal("POST", "studies")[1]
    assert lead.refusal("PUT", "studies/")[0] == 405
    assert lead.client.post("/api/studies/", {"name": "form"}).status_code == 415
