import csv
import io
import json
from datetime import datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation.judging.ledger import Submission
from annotation.judging.models import Seat
from annotation.judging.resolution import decide, discuss
from annotation.judging.studies import close_study
from annotation.reports.downloads import DOWNLOADS, RECORDS, download_response
from tests.acts import answer, both_answer, judge_truthfully, task_of


@pytest.fixture
def download(researcher, client_of):
    def get(study, name):
        response = client_of(researcher).get(reverse("download", args=[study.pk, name]))
        text = response.getvalue().decode()
        if name.endswith(".csv"):
            return list(csv.DictReader(io.StringIO(text)))
        return [json.loads(line) for line in text.splitlines()]

    return get


def test_judgements_hold_each_items_whole_history(study, first, second, researcher, download):
    task = task_of(study, 0)
    answer(study, first, task, "no", milliseconds=1500)
    answer(study, first, task, "yes", support=2, note='=1+1\n"生"')
    answer(study, second, task, "unsure", simulated=True)
    discuss(study, second, Submission(task.pk, note="Why?"))
    decide(study, researcher, [Submission(task.pk, "yes")])
    lines = download(study, "judgements.jsonl")
    said = ("user", "kind", "verdict", "note", "support", "milliseconds", "simulated")
    assert [tuple(line[key] for key in said) for line in lines] == [
        ("first", "answer", "no", "", None, 1500, False),
        ("first", "revision", "yes", '=1+1\n"生"', 2, None, False),
        ("second", "answer", "unsure", "", None, None, True),
        ("second", "comment", "", "Why?", None, None, False),
        ("researcher", "decision", "yes", "", None, None, False),
    ]
    times = [each.created_at for each in task.history.all()]
    assert [datetime.fromisoformat(line["at"]) for line in lines] == times
    for line in lines:
        assert (line["item"], line["head"], line["tail_id"]) == (task.pk, "Person0", "id:Town0")
        assert line["sentences"] == task.item.sentences

    rows = download(study, "judgements.csv")
    assert [list(row) for row in rows] == [list(line) for line in lines]
    assert rows[1]["note"] == '\'=1+1\n"生"'
    assert rows[1]["sentences"] == "Person0 visited Town0.\nPerson0 was born in Town0."


def test_verdicts_carry_their_evidence(make_study, make_run, run, first, second, download):
    study = make_study(runs=[run, make_run("other", [3, 1])])
    task = task_of(study, 1)
    answer(study, first, task, "yes", support=2)
    answer(study, second, task, "yes")
    both_answer(study, 2, "yes", "no")
    [line] = download(study, "verdicts.jsonl")
    assert line == {
        "item": task.pk,
        "head_id": "id:Person1",
        "tail_id": "id:Town1",
        "head": "Person1",
        "tail": "Town1",
        "relation": "born_in",
        "sentences": task.item.sentences,
        "verdict": "yes",
        "basis": "agreement",
        "whole_bag": True,
        "single_sentence": False,
        "support": [2],
        "in_knowledge_base": False,
        "split": "test",
        "guideline": 1,
        "simulated": False,
        "runs": [
            {"run": "secret-system", "role": "top", "rank": 2},
            {"run": "other", "role": "top", "rank": 2},
        ],
    }
    [inherited] = download(make_study("later"), "verdicts.jsonl")
    assert (inherited["basis"], inherited["support"]) == ("inheritance", [2])


def test_a_verdict_says_whether_it_speaks_of_a_fact_or_of_a_sentence(make_study, download):
    study = make_study(kind="selector", sample=12)
    judge_truthfully(study, simulated=True)
    lines = download(study, "verdicts.jsonl")
    assert len(lines) == study.tasks.count()
    assert {(len(x["sentences"]), x["whole_bag"], x["single_sentence"]) for x in lines} == {
        (2, True, False),
        (1, False, True),
    }
    assert all(line["simulated"] for line in lines)


@pytest.mark.parametrize("name", DOWNLOADS)
def test_a_download_locks_compared_answers_before_it_is_read(make_study, researcher, second, name):
    study = make_study(annotators=[researcher, second])
    compared = both_answer(study, 0, "yes", "no")
    both_answer(study, 1, "yes")
    response = download_response(study, researcher, name)
    locked = Seat.objects.filter(locked=True).values_list("task", "member__user")
    assert list(locked) == [(compared.pk, researcher.pk)]
    assert response.getvalue() or name == "verdicts.jsonl"


def test_a_researcher_who_annotates_sees_no_lone_answer(make_study, researcher, second, download):
    study = make_study(annotators=[researcher, second])
    answer(study, second, task_of(study, 0), "yes")
    answer(study, researcher, task_of(study, 1), "no")
    assert [line["user"] for line in download(study, "judgements.jsonl")] == ["researcher"]
    close_study(study)
    assert len(download(study, "judgements.jsonl")) == 2


def test_downloads_are_for_researchers(study, first, researcher, client_of):
    def status(user, name):
        return client_of(user).get(reverse("download", args=[study.pk, name])).status_code

    assert {status(first, name) for name in DOWNLOADS} == {404}
    assert status(researcher, "report.pdf") == 404


@pytest.mark.parametrize("name", RECORDS)
def test_no_query_is_made_for_each_row(make_study, researcher, name):
    counts = set()
    for top in 2, 12:
        study = make_study(f"top {top}", top=top, fresh=True)
        judge_truthfully(study)
        with CaptureQueriesContext(connection) as queries:
            download_response(study, researcher, name).getvalue()
        counts.add(len(queries))
    assert len(counts) == 1
