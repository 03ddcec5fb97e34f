"""Scoring on a worker, from the admin and the API."""

import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from modeling import library
from modeling.experiments import children, jobs, predicting
from modeling.experiments.models import Job
from modeling.experiments.runner import run_job
from modeling.facts import Cutoff
from tests.api.calls import Caller

pytestmark = pytest.mark.django_db(transaction=True)

MARKED = "<e1>Ada</e1> born w2 <e2>Leeds</e2>"


def url(name, *arguments):
    return reverse(f"admin:experiments_{name}", args=arguments)


@pytest.fixture(autouse=True)
def _no_spare_and_no_broker(monkeypatch):
    monkeypatch.setattr(predicting._children, "keep_spare", lambda: None)
    monkeypatch.setattr(jobs, "send", lambda job: None)


@pytest.fixture
def admin(client_of, researcher):
    return client_of(researcher)


@pytest.fixture
def done(trained, predictors, storage):
    job = predicting.queue_sentences(trained, [{"text": MARKED}], Cutoff())
    predictors["pu"].predict(MARKED).save(storage / "facts" / "done")
    jobs.claim(job.pk).finish(folder="facts/done")
    return job


def test_the_form_gives_facts_with_highlighted_evidence(admin, trained):
    address = url("run_predict", trained.pk)
    assert address in admin.get(url("run_change", trained.pk)).text
    lines = f"\r\nBo works <b> Acme\r\n{MARKED}\r\nNeither is named.\r\n"
    page = admin.post(address, {"sentences": lines, "head": "Bo", "tail": "Acme"}, follow=True)
    assert "No worker is running" in page.text
    job = trained.uses.get()
    assert job.queue == "default"

    run_job(job.pk)

    page = admin.get(admin.get(url("job_progress", job.pk))["HX-Redirect"]).text
    assert '<mark class="head">Bo</mark> works &lt;b&gt; <mark class="tail">Acme</mark>' in page
    assert '<mark class="head">Ada</mark> born w2 <mark class="tail">Leeds</mark>' in page
    assert "Skipped line 4: the sentence does not name the head." in page
    assert 'name="head" value="Bo"' in page
    table = admin.get(url("job_download", job.pk, "facts.csv")).getvalue().decode()
    assert table.startswith("\ufeffhead,")
    assert "Ada,Leeds,born_in" in table


def test_the_api_scores_a_file_as_the_library_does(researcher, trained, predictors, storage):
    lead, table = Caller(researcher), f"Said\n{MARKED}\n".encode()
    job = lead.post(f"runs/{trained.pk}/predict/file/", file=table, columns="text=Said", top=2)
    address = f"jobs/{job['id']}/"
    assert job["lacks_worker"]
    assert lead.refusal("GET", f"{address}facts/")[0] == 422

    run_job(job["id"])

    expected = list(predictors["pu"].predict(MARKED, top=2))
    assert lead.rows(f"{address}facts/?page_size=1") == expected
    lines = lead.send("GET", f"{address}downloads/facts.jsonl/").getvalue().splitlines()
    assert list(map(json.loads, lines)) == expected
    assert list(storage.glob("uploads/*")) == []


def test_a_bad_file_fails_with_its_cause_and_leaves_nothing(admin, trained, storage):
    upload = SimpleUploadedFile("notes.txt", b"Just some notes of mine on this.")
    address = admin.post(url("run_predict", trained.pk), {"file": upload}).url
    run_job(trained.uses.get().pk)
    assert "Failed. notes.txt, line 1" in admin.get(address).text
    assert [*storage.glob("uploads/*"), *storage.glob("facts/*")] == []


def test_what_cannot_be_scored_is_refused_at_once(admin, trained, run, storage):
    for target, form, cause in [
        (trained, {}, "Type sentences or choose a file"),
        (trained, {"sentences": "No marks."}, "Line 1: give a head and a tail"),
        (trained, {"sentences": f"{MARKED}\n" * 1_001}, "at most 1,000 sentences"),
        (run, {"file": io.BytesIO(MARKED.encode())}, "its predictions were imported"),
    ]:
        assert cause in admin.post(url("run_predict", target.pk), form).text
    assert "were imported" in admin.get(url("run_model", run.pk), follow=True).text
    assert "Try it" not in admin.get(url("run_change", run.pk)).text
    assert not Job.objects.filter(kind="predict").exists()
    assert list(storage.glob("uploads/*")) == []


def test_the_downloaded_model_loads(admin, trained, predictors, tmp_path):
    response = admin.get(url("run_model", trained.pk))
    assert response["Content-Disposition"] == 'attachment; filename="ours-model.zip"'
    (tmp_path / "m.zip").write_bytes(response.getvalue())
    assert (
        library.load(tmp_path / "m.zip").predict(MARKED)[0] == predictors["pu"].predict(MARKED)[0]
    )


def test_only_researchers_reach_any_of_it(admin, client_of, first, trained, done):
    pages = url("job_change", done.pk), url("job_download", done.pk, "facts.xlsx")
    for address in *pages, url("run_model", trained.pk), url("run_predict", trained.pk):
        assert admin.get(address).status_code == 200
        assert client_of(first).get(address).status_code == 302


def test_facts_go_with_their_run(admin, trained, done, storage):
    admin.post(url("run_delete", trained.pk), {"post": "yes"})
    assert not Job.objects.exists()
    assert admin.get(url("job_progress", done.pk))["HX-Redirect"] == url("run_changelist")
    assert list(storage.glob("facts/*")) == []


def test_old_facts_go_when_new_ones_are_asked_for(trained, done, storage):
    for age, kept in (0.9, True), (1, False):
        Job.objects.filter(state="done").update(
            finished_at=timezone.now() - age * predicting.KEPT_FOR
        )
        predicting.queue_sentences(trained, [MARKED], Cutoff())
        assert Job.objects.filter(pk=done.pk).exists() == (storage / "facts/done").exists() == kept
    assert Job.objects.filter(kind="train").exists()


def test_a_spare_child_serves_one_job_or_is_dismissed(monkeypatch):
    timers = []
    monkeypatch.setattr(children.Timer, "start", lambda timer: timers.append(timer))
    spares = children.Spares("json.tool")  # It too waits for its input.
    spares.keep_spare()
    with spares.take() as taken:
        spares.keep_spare()
        for timer in timers:
            timer.function(*timer.args)
        used, unused = (timer.args[0] for timer in timers)
        assert (taken, taken.poll()) == (used, None)
        assert unused.poll() is not None
