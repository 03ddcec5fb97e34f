import json

import pytest
from django.core.management import CommandError
from django.urls import reverse

from annotation.judging.design import Design
from annotation.judging.studies import add_runs
from annotation.reports.formats import FORMATS
from annotation.reports.outline import document_of
from annotation.reports.records import verdicts_of
from modeling.errors import InputError
from tests.acts import both_answer, judge_truthfully


def people_in(study, order="entries__rank"):
    heads = study.tasks.order_by(order).values_list("item__head", flat=True)
    return [int(head.removeprefix("Person")) for head in heads]


def test_it_asks_the_most_doubted_in_random_order_and_each_round_asks_anew(make_round):
    study = make_round()
    assert people_in(study) == [103, 105, 109, 111, 104, 115]
    assert people_in(study, "position") != people_in(study)
    assert {len(task.item.sentences) for task in study.tasks.all()} == {2}
    assert people_in(make_round("missing", top=5, scope="new")) == [103, 105, 109, 111, 115]

    judge_truthfully(study)
    judge_truthfully(make_round("simulated", top=2), simulated=True)
    assert people_in(make_round("second", top=5)) == [117, 121, 123, 127, 110]
    assert people_in(make_round("replica", fresh=True)) == people_in(study)


def test_a_run_that_joins_late_shares_the_settled_items(make_round, reader, make_run):
    study, twin = make_round(), make_run("twin")
    reader.training_scores().save(twin.path())
    judge_truthfully(study)
    add_runs(study, [twin])

    early, late = document_of(study).report["training"]["by_run"]
    assert study.tasks.count() == 6
    assert late == early | {"run": "twin"}


def test_what_cannot_be_asked_is_refused(make_round, reader, run, command, first, second):
    arguments = "create_study", "s", "--kind=training", "--annotators", first, second, "--runs", run
    with pytest.raises(CommandError, match="its predictions were imported"):
        command(*arguments)
    run.method = "att"
    with pytest.raises(InputError, match="it was stored without them"):
        add_runs(make_round(), [run])
    with pytest.raises(InputError, match="takes no test set"):
        Design("training", test_set="filtered").draft([reader])
    with pytest.raises(InputError, match="Only a study of facts takes a target"):
        Design("training", target=0.05).draft([reader])
    judge_truthfully(make_round("everything", top=40))
    with pytest.raises(InputError, match="not settled already"):
        make_round("more")


def test_the_report_counts_wrong_labels_and_missing_facts(make_round, researcher, client_of):
    study = make_round()
    for person, verdict in {103: "yes", 104: "no", 105: "no", 109: "yes"}.items():
        both_answer(study, person, verdict, verdict)

    document = document_of(study)
    report = json.loads(FORMATS["json"].render(document))
    labels = {"labels": 1, "labels_settled": 1, "wrong_labels": 1}
    candidates = {"candidates": 5, "candidates_settled": 3, "missing_facts": 2}
    assert report["training"]["total"] == labels | candidates | {"simulated": 0}
    assert [(each["head"], each["change"]) for each in report["training"]["changes"]] == [
        ("Person103", "missing fact"),
        ("Person109", "missing fact"),
        ("Person104", "wrong label"),
    ]
    assert (report["precision"], report["agreement"]["items"]) == ([], 4)
    rendered = {name: each.render(document) for name, each in FORMATS.items()}
    assert "| reader | 1 of 1 | 1 | 3 of 5 | 2 |" in rendered["md"]
    assert not [name for name, text in rendered.items() if "P@" in str(text) and name != "xlsx"]
    page = client_of(researcher).get(reverse("report", args=[study.pk]))
    assert "Wrong labels and missing facts" in page.text

    keys = "head", "in_knowledge_base", "whole_bag", "split"
    exported = sorted(tuple(each[key] for key in keys) for each in verdicts_of(study))
    assert exported[:2] == [("Person103", False, True, "train"), ("Person104", True, True, "train")]
