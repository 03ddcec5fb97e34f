"""The exports here have the shapes that Label Studio 1.23 gives them."""

import csv
import io
import json
from xml.etree import ElementTree

import pytest
from django.core.management import CommandError

from annotation.judging.models import Judgement
from tests.acts import both_answer, queue_of, task_of


def annotation(verdict, *, user=1, at="10:00:00.5", note="", cancelled=False):
    result = [{"from_name": "verdict", "type": "choices", "value": {"choices": [verdict]}}]
    if note:
        result.append({"from_name": "note", "type": "textarea", "value": {"text": [note]}})
    return {
        "id": 5,
        "completed_by": user,
        "result": result,
        "was_cancelled": cancelled,
        "updated_at": f"2026-01-01T{at}Z",
        "lead_time": 2.5,
    }


def as_json(tasks):
    return json.dumps(
        [{"id": 1, "data": {"item": item}, "annotations": each} for item, each in tasks.items()]
    )


def flat(tasks):
    for item, annotations in tasks.items():
        if not annotations:
            yield {"item": item, "id": 1, "annotator": "{}", "annotation_id": None}
        for each in annotations:
            if not each["was_cancelled"]:
                values = {
                    r["from_name"]: next(iter(r["value"].values()))[0] for r in each["result"]
                }
                who = {"annotator": each["completed_by"], "annotation_id": each["id"]}
                times = {name: each[name] for name in ("updated_at", "lead_time")}
                yield {"item": item, "id": 1, **values, **who, **times}


def as_json_min(tasks):
    return json.dumps(list(flat(tasks)))


def as_csv(tasks):
    text, rows = io.StringIO(), list(flat(tasks))
    writer = csv.DictWriter(text, sorted({name for row in rows for name in row}))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


every_export = pytest.mark.parametrize("export", [as_json, as_json_min, as_csv])


@pytest.fixture
def load(command, tmp_path):
    def imported(text, *options):
        path = tmp_path / "export.json"
        path.write_text(text, encoding="utf-8")
        return command("import_judgements", "study", path, "--annotator", "first", *options)

    return imported


def stored():
    fields = ("task", "verdict", "note", "milliseconds")
    return list(Judgement.objects.values_list(*fields))


def test_tasks_are_blind_in_order_and_exactly_marked(study, command, tmp_path):
    task = both_answer(study, 0, "yes", "no")
    task.item.head = "<鲁迅>"
    task.item.sentences = [{"text": "😀<鲁迅> & e\u0301绍兴", "head": [1, 5], "tail": [10, 12]}]
    task.item.save()
    command("export_items", "study", "--output", tmp_path / "tasks.json")
    tasks = json.loads((tmp_path / "tasks.json").read_bytes())
    assert [each["data"]["item"] for each in tasks] == queue_of(study)
    [data] = [each["data"] for each in tasks if each["data"]["item"] == task.pk]
    assert all(set(each) == {"data"} for each in tasks)
    assert set(data) == {"item", "head", "tail", "relation", "definition", "claim", "sentences"}
    for name, marked in ("claim", ["<鲁迅>", "Town0"]), ("sentences", ["<鲁迅>", "绍兴"]):
        marks = ElementTree.fromstring(data[name]).iter("mark")
        assert ["".join(mark.itertext()) for mark in marks] == marked


def test_the_config_has_keys_and_keeps_the_guideline_as_text(study, command):
    study.guideline.text = 'Mind <b> & "$item".'
    study.guideline.save()
    config = ElementTree.fromstring(command("label_studio_config", "study")["config"])
    keys = {choice.get("hotkey"): choice.get("value") for choice in config.iter("Choice")}
    assert keys == {"y": "yes", "n": "no", "u": "unsure"}
    assert config.find(".//Panel/Header").get("value") == 'Mind <b> & "$\u2060item".'


@every_export
def test_the_latest_annotation_is_stored_once(study, load, export):
    a, b, skipped, untouched = (task_of(study, n).pk for n in range(4))
    text = export(
        {
            a: [annotation("yes", note="北, 😀"), annotation("no", at="11:00:00", cancelled=True)],
            b: [annotation("unsure"), annotation("no", at="10:00:00", note="At first")],
            skipped: [annotation("yes", user=2, cancelled=True)],
            untouched: [],
        }
    )
    assert load(text)["stored"] == 2
    assert load(text) == {"stored": 0, "unchanged": 2, "not_needed": 0}
    assert stored() == [(a, "yes", "北, 😀", 2500), (b, "unsure", "", 2500)]


@every_export
def test_several_users_are_never_credited_to_one(study, load, export):
    a, b = task_of(study, 0).pk, task_of(study, 1).pk
    text = export({a: [annotation("yes"), annotation("no", user=7)], b: [annotation("yes")]})
    with pytest.raises(CommandError, match=r"several users: 1 \(2\), 7 \(1\)"):
        load(text)
    with pytest.raises(CommandError, match="no answers by “3”"):
        load(text, "--from-user", 3)
    assert stored() == []
    load(text, "--from-user", 7)
    assert stored() == [(a, "no", "", 2500)]


@every_export
def test_a_deleted_account_is_a_user_too(study, load, export):
    text = export({task_of(study, 0).pk: [annotation("yes"), annotation("no", user=None)]})
    with pytest.raises(CommandError, match=r"several users: 1 \(1\), unknown"):
        load(text)


def test_users_by_address_and_notes_with_bad_characters(study, load):
    a, user = task_of(study, 0).pk, {"id": 1, "email": "ann@example.org"}
    text = as_json({a: [annotation("yes", user=user, note="a\0\ud83d\nb"), annotation("no")]})
    load(f"\ufeff{text}", "--from-user", "ann@example.org")
    assert stored() == [(a, "yes", "a \ufffd\nb", 2500)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:-9], "line 1: the JSON is broken or cut short"),
        (lambda text: text.replace('"item"', '"number"'), "entry 1: .* a task with an “item”"),
        (lambda text: text.replace("verdict", "label"), "no choice named “verdict”"),
        (lambda text: text.replace('"yes"', '"maybe"'), "task 1: the verdict “maybe”"),
        (lambda text: text.replace('"yes"', '"yes", "no"'), "task 1: the verdict “yes no”"),
    ],
)
def test_an_export_that_cannot_be_read_says_why(study, load, change, message):
    with pytest.raises(CommandError, match=f"export.json.*{message}"):
        load(change(as_json({task_of(study, 0).pk: [annotation("yes")]})))
    assert stored() == []
