import csv

import pytest
from django.core.management import CommandError

from annotation.judging.models import Judgement, Seat
from annotation.judging.studies import close_study
from tests.acts import answer, both_answer, queue_of, task_of


@pytest.fixture
def export(command, tmp_path):
    def rows(*options):
        command("export_items", "study", "--output", tmp_path / "items.csv", *options)
        with (tmp_path / "items.csv").open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    return rows


@pytest.fixture
def load(command, tmp_path):
    def imported(text, name="import_judgements", who=("--annotator", "first")):
        (tmp_path / "sheet.csv").write_bytes(text.encode())
        return command(name, "study", tmp_path / "sheet.csv", *who)

    return imported


def test_the_sheet_is_blind_and_in_queue_order(study, export):
    task = both_answer(study, 2, "yes", "no")
    rows = export()
    assert [int(row["item"]) for row in rows] == queue_of(study)
    [row] = [row for row in rows if row["head"] == "Person2"]
    assert sorted(row.pop("sentences").split("\n")) == [
        "Person2 visited Town2.",
        "Person2 wrote about Town2.",
    ]
    assert row == {
        "item": str(task.pk),
        "head_id": "id:Person2",
        "tail_id": "id:Town2",
        "head": "Person2",
        "tail": "Town2",
        "relation": "born_in",
        "verdict": "",
    }


def test_an_annotators_sheet_has_what_they_have_yet_to_answer(study, export):
    both_answer(study, 0, "yes")
    assert [len(export("--annotator", name)) for name in ("first", "second")] == [5, 6]
    assert not Seat.objects.filter(locked=True).exists()


def test_a_sheet_of_disputes_locks_its_readers_answers(study, export, first):
    both_answer(study, 0, "yes", "no")
    assert [row["head"] for row in export("--disputed-for", "first")] == ["Person0"]
    assert Seat.objects.get(locked=True).member.user == first


def test_verdicts_as_people_type_them_and_only_once(study, load):
    a, b, c, d = (task_of(study, n).pk for n in range(4))
    text = f"\ufeffRound 1\r\nVerdict;Item\r\n Yes ;{a}\r\n\r\nFALSE;{b}.0\r\n?;{c:.9E}\r\n;{d}\r\n"
    assert load(text) == {"stored": 3, "unchanged": 0, "not_needed": 0}
    assert dict(Seat.objects.values_list("task", "answer")) == {a: "yes", b: "no", c: "unsure"}
    close_study(study)
    assert load(text) == {"stored": 0, "unchanged": 3, "not_needed": 0}


def test_a_third_annotators_sheet_stores_what_is_still_needed(
    make_study, load, first, second, outsider
):
    study = make_study(annotators=[second, outsider, first])
    done, needed = both_answer(study, 0, "yes", "no"), task_of(study, 1)
    counts = load(f"item,verdict\n{done.pk},yes\n{needed.pk},yes")
    assert counts == {"stored": 1, "unchanged": 0, "not_needed": 1}


def test_an_export_replaces_a_filled_sheet_only_once_it_is_stored(study, export, load, tmp_path):
    filled = f"item,verdict\n{both_answer(study, 0, 'no', 'yes').pk},yes"
    for encoding in "utf-16", "utf-8":
        (tmp_path / "items.csv").write_text(filled, encoding)
        with pytest.raises(CommandError, match="not stored"):
            export()
        assert (tmp_path / "items.csv").read_text(encoding) == filled
    load(filled)
    assert len(export()) == 6


def test_a_sheet_leaves_the_note_typed_at_the_desk(study, load, first):
    task = answer(study, first, task_of(study, 0), "yes", note="Kept")
    assert load(f"item,verdict\n{task.pk},yes")["stored"] == 0


@pytest.mark.parametrize(
    ("last_row", "message"),
    [
        ("{b},perhaps", "the verdict “perhaps”"),
        ("seven,yes", "the item “seven”"),
        ("999999999999,yes", "has no item"),
        ("{a},no", "another verdict"),
    ],
)
def test_one_bad_row_stores_nothing(study, load, last_row, message):
    a, b = task_of(study, 0).pk, task_of(study, 1).pk
    with pytest.raises(CommandError, match=f"sheet.csv, line 3: .*{message}"):
        load(f"item,verdict\n{a},yes\n{last_row.format(a=a, b=b)}")
    assert not Judgement.objects.exists()


def test_resolutions(study, load, researcher):
    task = both_answer(study, 0, "yes", "no")

    def resolve(verdict, user="researcher"):
        return load(f"item,verdict\n{task.pk},{verdict}", "import_resolutions", ("--user", user))

    with pytest.raises(CommandError, match="neither a researcher"):
        resolve("no", "first")
    assert [resolve("no")["stored"], resolve("no")["stored"]] == [1, 0]
    with pytest.raises(CommandError, match="is settled as “no”"):
        resolve("yes")
