"""Settings for a server, what is refused at the start, and the page of workers."""

import shutil
from datetime import timedelta
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.urls import reverse
from django.utils import timezone

from dsre_app import readiness
from dsre_app.setting_up import set_up_project
from modeling.config import RunConfig
from modeling.errors import InputError
from modeling.experiments import jobs
from modeling.experiments.models import StorageMark
from modeling.experiments.runs import create_training


@pytest.mark.parametrize(
    ("name", "value", "hint"),
    [
        ("DATABASE_URL", "mysql://localhost/dsre", "must look like postgres://"),
        ("DATABASE_URL", "postgres://127.0.0.1:1/dsre", "DATABASE_URL names it"),
        ("CELERY_BROKER_URL", "reddis://127.0.0.1", "must look like redis://"),
        ("CELERY_BROKER_URL", "redis://127.0.0.1:1/0", "Check CELERY_BROKER_URL"),
        ("DSRE_FILES", "files", "full path"),
        ("DSRE_URL", "http://dsre.example.org", "https://"),
        ("DSRE_URL", "https://example.org/dsre", "no path"),
        ("DSRE_WORKER_TIMEOUT", "1", "from 6"),
        ("DSRE_LOG_LEVEL", "loud", "one of"),
    ],
)
def test_a_wrong_setting_stops_a_worker_with_a_hint(project, name, value, hint):
    project.environment[name] = value

    result = project.attempt("worker")

    assert result.returncode == 1
    assert hint in result.stderr
    assert "Traceback" not in result.stderr


def test_a_device_that_is_not_there_is_refused():
    with pytest.raises(InputError, match="'cuda:99' cannot be used here"):
        readiness.describe_device("cuda:99")


def test_behind_a_proxy_the_site_passes_djangos_checks_and_believes_only_the_proxy(project):
    project.environment |= {"DSRE_URL": "https://DSRE.example.org/", "DSRE_PROXY": "127.0.0.2"}
    checked = project.attempt("check", "--deploy", "--fail-level", "WARNING")
    assert (checked.stderr, checked.returncode) == ("", 0)
    assert "no issues (0 silenced)" in checked.stdout

    with project.serving("serve", "--no-worker") as site:

        def get(path, source):
            line = HTTPConnection(urlsplit(site["address"]).netloc, source_address=(source, 0))
            line.request(
                "GET", path, headers={"Host": "dsre.example.org", "X-Forwarded-Proto": "https"}
            )
            with line.getresponse() as response:
                line.close()
                return response

        proxied, direct = get("/sign-in/", "127.0.0.2"), get("/sign-in/", "127.0.0.1")
        assert (proxied.status, get("/health/", "127.0.0.1").status) == (200, 200)
    assert "Secure" in proxied.headers["Set-Cookie"]
    assert "max-age=31536000" in proxied.headers["Strict-Transport-Security"]
    assert direct.headers["Location"] == "https://dsre.example.org/sign-in/"


def test_a_worker_must_have_the_sites_storage_and_database(db, storage, settings, tmp_path):
    readiness.check_site()
    readiness.check_worker()

    settings.MEDIA_ROOT = tmp_path / "elsewhere"
    with pytest.raises(InputError, match="DSRE_FILES"):
        readiness.check_worker()

    settings.MEDIA_ROOT = storage
    StorageMark.objects.all().delete()  # As in the empty database of a worker's own.
    with pytest.raises(InputError, match="DATABASE_URL"):
        readiness.check_worker()


def test_the_site_does_not_start_without_its_corpora(corpus, storage, client):
    readiness.check_site()
    shutil.rmtree(storage)

    assert client.get("/health/").status_code == 503
    with pytest.raises(InputError, match="Mount their storage"):
        readiness.check_site()


def test_a_clock_that_is_off_is_refused(db, storage, monkeypatch):
    if connection.vendor != "postgresql":
        pytest.skip("SQLite is on one host")
    now = timezone.now
    monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(minutes=1))

    with pytest.raises(InputError, match="60 s off"):
        readiness.check_worker()


def test_a_host_that_was_not_upgraded_is_refused(db):
    MigrationRecorder(connection).record_applied("judging", "9999_later")

    with pytest.raises(InputError, match="newer DSRE"):
        set_up_project()


def test_the_page_of_workers_shows_devices_work_and_the_queue(corpus, client_of, researcher):
    config = RunConfig.build("att", None, 0, {})
    running, _ = (create_training(corpus, name, config) for name in ("busy", "next"))
    jobs.claim(running.pk).update(stage="Epoch 3 of 16", fraction=0.25)
    jobs.sweep(["training"], "cuda:0: Card, 80 GB")

    page = client_of(researcher).get(reverse("admin:experiments_worker_changelist")).text

    workers, _, queues = page.partition("<h2>Queues")
    assert all(each in workers for each in ("cuda:0: Card", "Training: busy", "3 of 16, 25%"))
    assert "<td>training</td><td>yes</td><td>1</td>" in queues
    assert "<td>default</td><td>no</td><td>0</td>" in queues
    assert "Training: next" in queues
