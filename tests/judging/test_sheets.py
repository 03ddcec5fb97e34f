import csv

import openpyxl
import pytest
from django.core.management import CommandError

from annotation.judging.models import Judgement, Seat, Study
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


def test_the_same_file_again_does_not_undo_a_later_revision(study, load, first):
    task = task_of(study, 0)
    load(f"item,verdict\n{task.pk},yes")
    answer(study, first, task, "no")
    assert load(f"item,verdict\n{task.pk},yes")["stored"] == 0
    assert task.seats.get().answer == "no"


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
        ("1.64E+07,yes", "a spreadsheet has rounded the item"),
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


def test_an_annotators_sheet_ends_where_the_queue_does(study, export):
    queue = study.tasks.order_by("position")
    Study.objects.update(horizon=queue[4].position)
    assert [int(row["item"]) for row in export("--annotator", "first")] == queue_of(study)[:4]


@pytest.mark.parametrize("extension", ["csv", "json"])
def test_a_check_item_goes_out_like_any_other(study, command, tmp_path, extension):
    def exported():
        command("export_items", "study", "--annotator", "first", "--output", path)
        return path.read_bytes()

    path = tmp_path / f"items.{extension}"
    ordinary = exported()
    study.tasks.filter(pk=task_of(study, 0).pk).update(expected="yes")
    assert exported() == ordinary


def test_a_sheet_that_names_two_annotators_is_not_one_persons(study, load):
    a, b = task_of(study, 0).pk, task_of(study, 1).pk
    text = f"item,verdict,annotator\n{a},yes,Ann\n{b},no,Bo"
    with pytest.raises(CommandError, match=r"several users: Ann \(1\), Bo \(1\)"):
        load(text)
    load(text, who=("--annotator", "first", "--from-user", "bo"))
    assert Seat.objects.get().task_id == b


def test_awkward_text_goes_out_as_text_and_the_sheet_comes_back(study, command, tmp_path):
    texts = ['=HYPERLINK("x"), 北 "and"', "😀; a\tb"]
    item = task_of(study, 0).item
    item.head, item.sentences = (
        "@SUM(1)",
        [{"text": t, "head": [0, 1], "tail": [3, 4]} for t in texts],
    )
    item.save()
    for path, delimiter in (tmp_path / "items.csv", ","), (tmp_path / "items.tsv", "\t"):
        command("export_items", "study", "--output", path)
        with path.open(encoding="utf-8", newline="") as file:
            header, *rows = csv.reader(file, delimiter=delimiter)
        [row] = [row for row in rows if row[1] == "id:Person0"]
        assert (row[3], row[6]) == ("'@SUM(1)", "'" + "\n".join(texts))
        with path.open("w", encoding="utf-8", newline="") as file:
            filled = [[*header, "note"], [*row[:-1], "y", 'a, "b"\0北']]
            csv.writer(file, delimiter=delimiter).writerows(filled)
        command("import_judgements", "study", path, "--annotator", "first")
    assert list(Judgement.objects.values_list("verdict", "note")) == [("yes", 'a, "b" 北')]


@pytest.fixture
def workbook(command, tmp_path):
    def exported(*options):
        command("export_items", "study", "--output", tmp_path / "items.xlsx", *options)
        return openpyxl.load_workbook(tmp_path / "items.xlsx", rich_text=True)

    return exported


def test_a_workbook_is_ready_to_fill_in_and_comes_back(study, workbook, command, tmp_path):
    book = workbook()
    header, *rows = book["Items"].values
    assert header[:6] == ("item", "claim", "sentences", "verdict", "note", "definition")
    assert [row[0] for row in rows] == queue_of(study)
    [(_, claim, sentences, *_)] = [row for row in rows if row[0] == task_of(study, 2).pk]
    assert claim == "Person2 was born in Town2."
    assert [run.text for run in sentences if getattr(run, "font", None) and run.font.b] == [
        *("Person2", "Town2", "Person2", "Town2")
    ]
    [choices] = book["Items"].data_validations.dataValidation
    assert (str(choices.sqref), choices.formula1) == ("D2:D7", '"yes,no,unsure"')
    assert (study.guideline.text.splitlines()[0],) in book["Guideline"].values

    for line, verdict in enumerate(["Yes", True, 0, "?"], 2):
        book["Items"].cell(line, 4, verdict)
    book.save(tmp_path / "items.xlsx")
    with pytest.raises(CommandError, match="not stored"):
        workbook()
    command("import_judgements", "study", tmp_path / "items.xlsx", "--annotator", "first")
    answers = Seat.objects.order_by("task__position").values_list("answer", flat=True)
    assert list(answers) == ["yes", "yes", "no", "unsure"]
    assert workbook("--annotator", "first")["Items"].max_row == 3


def test_a_large_bag_arrives_whole_and_any_of_its_rows_answers(study, workbook, command, tmp_path):
    task = task_of(study, 0)
    texts = [f"=😀 <r>{n} & " + "word " * 30 + "end" for n in range(499)] + ["😀" * 20_000]
    task.item.sentences = [{"text": text, "head": [0, 6], "tail": [1, 2]} for text in texts]
    task.item.save()
    book = workbook()
    cells = [
        row[2] for row in book["Items"].iter_rows(min_row=2) if row[0].value in (task.pk, None)
    ]
    assert {cell.data_type for cell in cells} == {"s"}
    *short, start, end = (str(cell.value) for cell in cells)
    assert [*"\n".join(short).split("\n"), start + end] == texts

    cells[0].offset(0, 2).value, cells[9].offset(0, 1).value = "See below.", "yes"
    book.save(tmp_path / "items.xlsx")
    command("import_judgements", "study", tmp_path / "items.xlsx", "--annotator", "first")
    assert Seat.objects.values_list("task", "answer", "note").get() == (
        task.pk,
        "yes",
        "See below.",
    )


def test_only_a_workbook_of_disputes_shows_answers(study, workbook, researcher, second):
    task = answer(study, second, both_answer(study, 0, "yes"), "no", note="Only a visit.")
    assert "Only a visit" not in str(list(workbook()["Items"].values))
    _, row = workbook("--disputed-for", "researcher")["Items"].values
    assert (row[0], row[3]) == (task.pk, "first: yes.\nsecond: no. Only a visit.")
