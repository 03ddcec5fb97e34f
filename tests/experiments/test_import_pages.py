import csv
import gzip
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F
from django.urls import reverse

from modeling.experiments import jobs
from modeling.experiments.models import Corpus, Job
from modeling.experiments.runner import run_job
from tests.samples import births, row, write_lines

pytestmark = pytest.mark.django_db(transaction=True)

TABLE = "Who;Where;Said;Kind\nAda;Leeds;<b>Ada</b> left Leeds;left\nBo;York;Bo saw York;nil\n"
CHOICE = {"name": "mine", "text": "Said", "head": "Who", "tail": "Where", "relation": "Kind"}


@pytest.fixture
def admin(client_of, researcher, storage):
    return client_of(researcher)


@pytest.fixture
def upload(admin):
    """Returns the preview's address."""

    def post(content, name="mine.txt"):
        form = {"name": "mine", "test": SimpleUploadedFile(name, content)}
        return admin.post(reverse("admin:experiments_corpus_add"), form).url

    return post


def imported(admin, address, form):
    following = admin.post(address, form).url
    run_job(Job.objects.get().pk)
    return admin.get(following, follow=True).text


def stored_files(storage):
    return [path for path in storage.rglob("*") if path.is_file()]


def test_nothing_is_imported_before_the_preview_is_confirmed(admin, upload, tmp_path, storage):
    rows = [*births(range(4)), row("=A", "B", text="only =A")]
    address = upload(gzip.compress(write_lines(tmp_path / "rows", rows).read_bytes()))
    page = admin.get(address).text
    assert '<mark class="head">Person0</mark> visited <mark class="tail">Town0</mark>' in page
    assert "<strong>OpenNRE JSON</strong>" in page
    assert "No relation: <strong>NA</strong>" in page
    assert 'name="head"' not in page
    run_job(Job.objects.get().pk)
    assert not Corpus.objects.exists()

    page = imported(admin, address, {"name": "renamed"})
    corpus = Corpus.objects.get()
    assert (corpus.name, corpus.summary["test"]["pairs"]) == ("renamed", 4)
    assert "mine.txt, line 9: the sentence does not name the tail" in page
    assert list(storage.glob("uploads/*")) == []
    assert admin.post(address, {"name": "again"}, follow=True).context["corpus"] == corpus

    download = admin.get(reverse("admin:experiments_corpus_skipped", args=[corpus.pk]))
    assert list(csv.reader(download.getvalue().decode("utf-8-sig").splitlines())) == [
        ["file", "line", "reason", "content"],
        ["mine.txt", "9", "the sentence does not name the tail", "'=A | NA | B | only =A"],
    ]


def test_columns_and_the_na_label_are_corrected_in_the_preview(admin, upload):
    address = upload(TABLE.encode())
    assert "no column named text, head, tail" in admin.post(address, {"name": "mine"}).text
    assert Job.objects.get().state == "draft"

    page = admin.post(address, CHOICE | {"na": "nul"}, headers={"HX-Request": "true"}).text
    assert '&lt;b&gt;<mark class="head">Ada</mark>' in page
    assert "No row has the label “nul”" in page
    assert Job.objects.get().state == "draft"

    imported(admin, address, CHOICE | {"na": "nil"})
    assert Corpus.objects.get().open().relations == ["nil", "left"]


def test_a_failed_import_says_why_and_leaves_nothing(admin, upload, tmp_path, storage):
    rows = [row("A", "B", "born"), row("C", "D", "Born")]
    address = upload(write_lines(tmp_path / "rows", rows).read_bytes(), "北" * 100 + ".txt")
    assert "differ only in letter case" in imported(admin, address, {"name": "mine"})
    assert not Corpus.objects.exists()
    assert stored_files(storage) == []


def test_a_discarded_or_abandoned_upload_is_removed(admin, upload, storage):
    upload(TABLE.encode())
    admin.post(reverse("admin:experiments_job_cancel", args=[Job.objects.get().pk]))
    assert stored_files(storage) == []

    upload(TABLE.encode())
    jobs.sweep(["default"])
    assert len(stored_files(storage)) == 1
    Job.objects.update(seen_at=F("seen_at") - jobs.KEEP_DRAFTS - timedelta(seconds=1))
    jobs.sweep(["default"])
    assert stored_files(storage) == []


def test_the_command_takes_columns(command, tmp_path):
    (tmp_path / "t.csv").write_text(TABLE)
    choice = "text=said, head=Who,tail=Where,relation=Kind"
    printed = command("import_corpus", "c", "--test", tmp_path / "t.csv", "--columns", choice)
    assert printed["test"]["facts"] == 2
