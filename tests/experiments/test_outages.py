"""A full disk, an absent database, broker or bucket: each fails cleanly, and loses nothing."""

import errno

import numpy as np
import pytest
from django.core.management import CommandError
from django.db import OperationalError
from django.db.models import QuerySet
from django.urls import reverse
from kombu import Connection
from kombu.exceptions import OperationalError as BrokerError

from modeling.config import RunConfig
from modeling.experiments import files, jobs, runner
from modeling.experiments.corpora import import_corpus
from modeling.experiments.models import Corpus, Job
from modeling.experiments.runs import create_training, queue_training
from modeling.ranking import Ranking
from modeling.training.process import exit_status_of
from tests.acts import submit, task_of
from tests.samples import births, write_files

pytestmark = pytest.mark.django_db(transaction=True)

CONFIG = RunConfig.build("multir", None, 0, {"epochs": 2})
FULL = OSError(errno.ENOSPC, "No space left on device")


def raising(error):
    def fail(*arguments, **options):
        raise error

    return fail


@pytest.fixture
def job(corpus):
    return create_training(corpus, "run", CONFIG)


def test_a_run_that_meets_a_full_disk_resumes_with_no_epoch_lost(
    job, command, storage, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(Ranking, "save", raising(FULL))
        runner.run_job(job.pk)
    job.refresh_from_db()
    assert (job.state, job.error) == (
        "failed",
        "Cannot read or write a file: No space left on device.",
    )
    assert [path.name for path in storage.glob("[cr][hu]*/*/*")] == ["checkpoint.safetensors"]

    assert command("resume_run", "run")["held_out"]["auc"] > 0

    job.refresh_from_db()
    assert "Resuming after epoch 2." in job.log
    assert (job.error, len(job.epochs), list(storage.glob("checkpoints/*"))) == ("", 2, [])
    with pytest.raises(CommandError, match="Only a training that has failed"):
        command("resume_run", "run")


@pytest.mark.parametrize("route", ["admin:experiments_job_resume", "api:jobs-resume"])
def test_the_site_resumes_a_failed_run(job, client_of, researcher, route):
    jobs.claim(job.pk).end(Job.State.FAILED, error="No space left")
    client = client_of(researcher)
    page = client.get(reverse("admin:experiments_run_change", args=[job.run_id]))
    assert reverse("admin:experiments_job_resume", args=[job.pk]) in page.text

    client.post(reverse(route, args=[job.pk]))

    assert Job.objects.values_list("state", "scratch").get() == ("queued", job.scratch)


def test_a_child_names_a_full_disk_however_numpy_reports_it(capsys):
    assert exit_status_of(lambda: np.zeros(10**6).tofile("/dev/full")) == 1
    said = capsys.readouterr().out
    assert "the disk may be full" in said or "No space left" in said


def test_an_import_that_meets_a_full_disk_leaves_nothing(command, storage, tmp_path, monkeypatch):
    paths = write_files(tmp_path, test=births(range(4)))
    monkeypatch.setattr(np, "save", raising(FULL))

    with pytest.raises(CommandError, match="No space left"):
        command("import_corpus", "c", "--test", paths["test"])

    assert (Corpus.objects.count(), list(storage.glob("*/*"))) == (0, [])


def test_files_stay_when_it_is_unknown_whether_their_row_was_stored(storage, tmp_path):
    paths = write_files(tmp_path, test=births(range(4)))

    with pytest.raises(OperationalError):
        import_corpus("c", paths, on_stored=raising(OperationalError()))

    assert len(files.stored_folders()) == 1


def test_what_is_reported_during_an_outage_is_written_after_it(job, monkeypatch):
    attempt = jobs.claim(job.pk)
    with monkeypatch.context() as patch:
        patch.setattr(QuerySet, "update", raising(OperationalError()))
        attempt.update(notes=["kept"], stage="old")
    attempt.update(stage="new")

    assert Job.objects.values_list("notes", "stage").get() == (["kept"], "new")


def test_a_job_that_loses_the_database_is_left_for_a_sweep_with_its_files(job, monkeypatch):
    monkeypatch.setitem(runner.HANDLERS, "train", raising(OperationalError()))

    runner.run_job(job.pk)

    assert Job.objects.get().state == "running"
    assert files.is_stored(job.scratch)


def test_a_job_is_queued_though_the_broker_is_down(corpus, client, monkeypatch):
    monkeypatch.setattr(Connection, "ensure_connection", raising(BrokerError("refused")))

    assert queue_training(corpus, "run", CONFIG).state == "queued"
    assert client.get("/health/").json() == {
        "status": "degraded",
        "database": True,
        "storage": True,
        "broker": False,
        "workers": {"training": False, "default": False},
    }


@pytest.mark.parametrize(
    ("error", "status", "cause"),
    [(OperationalError(), 503, "database"), (FULL, 503, "storage"), (RuntimeError(), 500, "fault")],
)
def test_a_request_that_fails_says_why(study, first, client_of, monkeypatch, error, status, cause):
    client, task = client_of(first), task_of(study, 0)
    client.raise_request_exception = False
    monkeypatch.setattr("dsre_app.sessions.SessionStore.load", raising(error))

    answer = submit(client, study, task.pk, "yes")
    page, call = client.get("/"), client.get("/api/studies/")

    assert {each.status_code for each in (answer, page, call)} == {status}
    assert answer["Content-Type"].startswith("text/plain")
    assert all(cause in text for text in (answer.text, page.text, call.json()["detail"]))
