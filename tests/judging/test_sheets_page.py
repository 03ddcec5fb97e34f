import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation.judging.models import Judgement, Seat
from annotation.judging.sheets import FORMATS
from tests.acts import both_answer, task_of


def download(client, study, whose, extension="csv"):
    address = reverse("sheet_download", args=[study.pk])
    return client.get(address, {"for": whose, "format": extension})


def upload(client, study, whose, text):
    address = reverse("sheets", args=[study.pk]) + (f"?for={whose}" if whose else "")
    return client.post(
        address, {"file": SimpleUploadedFile("mine.csv", text.encode())}, follow=True
    )


def test_who_may_take_and_bring_which_sheet(
    make_study, first, second, outsider, researcher, client_of
):
    study = make_study(adjudicator=outsider)
    sheets = [first.pk, second.pk, "disputes"]
    for user, allowed in (first, sheets[:1]), (outsider, sheets[2:]), (researcher, sheets):
        client = client_of(user)
        for whose in sheets:
            status = 200 if whose in allowed else 404
            assert download(client, study, whose).status_code == status
            assert upload(client, study, whose, "item,verdict").status_code == status


def test_an_annotator_downloads_fills_and_uploads(study, first, client_of, storage):
    client = client_of(first)
    both_answer(study, 0, "yes", "no")
    sheet = download(client, study, first.pk)
    assert sheet["Content-Disposition"] == 'attachment; filename="study-first.csv"'
    text = sheet.getvalue().decode()
    assert text.startswith("\ufeffitem,")
    filled = text.replace(",\r\n", ",Yes\r\n")
    assert "Verdicts stored: 5." in upload(client, study, first.pk, filled).text
    assert "Stored nothing new. Stored already: 5." in upload(client, study, first.pk, filled).text
    assert not Seat.objects.filter(locked=True).exists()
    assert list((storage / "uploads").iterdir()) == []


def test_a_refused_upload_names_the_line_and_stores_nothing(study, first, client_of, storage):
    a, b = task_of(study, 0).pk, task_of(study, 1).pk
    page = upload(client_of(first), study, first.pk, f"item,verdict\n{a},yes\n{b},<b>")
    assert page.status_code == 409
    assert "mine.csv, line 3: the verdict “&lt;b&gt;”" in page.text
    assert "file is empty" in upload(client_of(first), study, first.pk, "").text
    assert not Judgement.objects.exists()
    assert list((storage / "uploads").iterdir()) == []


def test_a_researcher_says_whose_answers_they_upload(study, second, researcher, client_of):
    client, text = client_of(researcher), f"item,verdict\n{task_of(study, 0).pk},yes"
    assert "Choose whose sheet" in upload(client, study, "", text).text
    upload(client, study, second.pk, text)
    assert Judgement.objects.get().user == second


def test_disputes_lock_on_download_and_are_decided_by_upload(make_study, first, client_of):
    study, client = make_study(adjudicator=first), client_of(first)
    task = both_answer(study, 0, "yes", "no")
    client.get(reverse("sheets", args=[study.pk]), {"for": "disputes"})
    assert not Seat.objects.filter(locked=True).exists()
    text = download(client, study, "disputes").getvalue().decode()
    assert Seat.objects.get(locked=True).member.user == first
    upload(client, study, "disputes", text.replace(",\r\n", ",no\r\n"))
    task.refresh_from_db()
    assert (task.verdict, task.basis) == ("no", "adjudication")


@pytest.mark.parametrize("extension", FORMATS)
def test_a_download_streams_with_no_query_for_each_row(make_study, first, client_of, extension):
    client, counts = client_of(first), []
    for study in make_study("small", top=2), make_study("large", top=12):
        with CaptureQueriesContext(connection) as queries:
            sheet = download(client, study, first.pk, extension)
            assert sheet.streaming
            assert b"secret-system" not in sheet.getvalue()
        counts.append(len(queries))
    assert counts[0] == counts[1]
