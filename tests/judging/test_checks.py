import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation.judging.checks import add_checks_from_table, add_earlier_checks
from annotation.judging.dashboard import annotators_of
from annotation.reports.report import build_report
from modeling.errors import InputError
from tests.acts import both_answer, truth, work_through

TABLE = "Head;Tail;Relation;Sentence;Verdict\nAnn;Oslo;born_in;😀 Ann was born in Oslo.;Y\n"


@pytest.fixture
def table(tmp_path):
    def write(text=TABLE):
        (tmp_path / "checks.csv").write_text(text, encoding="utf-8")
        return tmp_path / "checks.csv"

    return write


def test_everyone_gets_a_check_item_and_no_table_counts_it(
    make_study, table, first, second, outsider, client_of
):
    study = make_study(annotators=[first, second, outsider])
    assert [add_checks_from_table(study, table()) for _ in range(2)] == [1, 0]
    check = study.tasks.get(expected="yes")
    assert check.item.sentences == [
        {"text": "😀 Ann was born in Oslo.", "head": [2, 5], "tail": [18, 22]}
    ]
    work_through(study, first)
    work_through(study, second, lambda task: "no" if task == check else truth(task))
    assert work_through(study, outsider) == [check]

    rights = [(each["checks_right"], each["checks"]) for each in annotators_of(study)]
    assert rights == [(1, 1), (0, 1), (1, 1)]
    report = build_report(study)
    assert (report["items"]["total"], report["items"]["settled"]) == (6, 6)
    assert (report["agreement"]["items"], report["agreement"]["observed"]) == (6, 1)
    assert client_of(first).get(reverse("thread", args=[study.pk, check.pk])).status_code == 404
    assert not first.memberships.get().seats.filter(locked=False).exists()


def test_a_check_item_has_the_corpus_ids_like_any_other(study, table):
    add_checks_from_table(study, table(TABLE + "person7;Town7;born_in;Person7 left Town7.;no"))
    item = study.tasks.get(expected="no").item
    assert (item.head_id, item.tail_id) == ("id:Person7", "id:Town7")


def test_earlier_checks_are_clear_cases_that_the_study_does_not_ask(study, make_study, first):
    both_answer(study, 0, "yes", "yes")
    both_answer(study, 1, "yes", "no")
    both_answer(study, 5, "no", "no")
    later = make_study("later", top=2, fresh=True)
    with pytest.raises(InputError, match="only 1 items"):
        add_earlier_checks(later, 2)
    add_earlier_checks(later, 1)
    assert later.tasks.get(expected="no").item.head == "Person5"
    assert len(work_through(later, first)) == 3


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Bo;Oslo;born_in;Ann left Oslo.;no", "line 3: .*not"),
        ("Bo;Oslo;born_in;Bo left Oslo.;unsure", "line 3: .*yes or no"),
        ("Bo;Oslo;bron_in;Bo left Oslo.;no", "line 3: .*no relation “bron_in”"),
        ("Bo;;born_in;Bo left Oslo.;no", "line 3: the tail is blank"),
        ("Ann;Oslo;born_in;😀 Ann was born in Oslo.;no", "line 3: .*another verdict"),
    ],
)
def test_one_bad_row_adds_nothing(study, table, row, message):
    with pytest.raises(InputError, match=f"checks.csv, {message}"):
        add_checks_from_table(study, table(TABLE + row))
    assert study.tasks.count() == 6


def test_the_admin_takes_a_table(study, researcher, client_of, storage):
    form = {"table": SimpleUploadedFile("checks.csv", TABLE.encode())}
    address = reverse("admin:judging_study_checks", args=[study.pk])
    assert "Checks right" in client_of(researcher).post(address, form, follow=True).text
    assert not list((storage / "uploads").iterdir())
