import os
import signal
from datetime import timedelta

import pytest
from django.utils import timezone

from modeling import lifeline
from modeling.config import RunConfig
from modeling.experiments import jobs, runner, training
from modeling.experiments.models import Job, Run, Worker
from modeling.experiments.runs import create_training

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def job(corpus):
    return create_training(corpus, "run", RunConfig.build("ave", "cnn", 0, {"epochs": 3}))


@pytest.fixture
def sent(monkeypatch):
    messages = []
    monkeypatch.setattr(jobs, "send", lambda job: messages.append(job.pk))
    return messages


def fall_silent(job):
    Job.objects.filter(pk=job.pk).update(seen_at=timezone.now() - timedelta(minutes=5))


def fresh(job):
    return Job.objects.get(pk=job.pk)


def after_first_epoch(monkeypatch, action):
    """Calls `action` with the training process, once. Returns the processes started."""
    children = []
    spawn, record = lifeline.spawn, training.Journal.record

    def spying(*arguments, **options):
        children.append(spawn(*arguments, **options))
        return children[-1]

    def interfering(journal, event):
        record(journal, event)
        if event.get("epoch") == 1 and len(children) == 1:
            action(children[0])

    monkeypatch.setattr(lifeline, "spawn", spying)
    monkeypatch.setattr(training.Journal, "record", interfering)
    return children


def test_a_duplicate_message_claims_nothing(job):
    assert jobs.claim(job.pk).job.attempt == 1
    assert jobs.claim(job.pk) is None


def test_a_superseded_attempt_can_write_nothing(job, sent):
    old = jobs.claim(job.pk)
    fall_silent(job)
    jobs.sweep(["training"])
    assert (fresh(job).state, sent) == ("queued", [job.pk])
    new = jobs.claim(job.pk)
    for write in old.finish, lambda: old.update(stage="stale"):
        with pytest.raises(jobs.SupersededError):
            write()
    new.finish()
    assert (fresh(job).state, fresh(job).attempt) == ("done", 2)


def test_a_live_job_is_left_alone(job, sent):
    jobs.claim(job.pk)
    jobs.sweep(["training"])
    assert (fresh(job).state, sent) == ("running", [])


def test_requeueing_has_a_cap(job, sent):
    while jobs.claim(job.pk):
        fall_silent(job)
        jobs.sweep(["training"])
    assert (fresh(job).state, fresh(job).attempt) == ("failed", jobs.MAX_CRASHES)


def test_stopping_a_worker_on_purpose_is_no_crash(job, sent):
    for _ in range(jobs.MAX_CRASHES + 1):
        assert jobs.claim(job.pk)
        jobs.release(jobs.worker_name())
    jobs.sweep(["training"])
    assert (fresh(job).crashes, sent) == (0, [job.pk])


def test_a_lost_message_is_sent_again_by_a_worker_of_its_queue(job, sent):
    fall_silent(job)
    jobs.sweep(["default"])
    assert sent == []
    jobs.sweep(["training"])
    jobs.sweep(["training"])
    assert sent == [job.pk]


def test_a_job_knows_when_no_worker_serves_its_queue(job, sent):
    jobs.sweep(["default"])
    assert job.lacks_worker
    jobs.sweep(["training"])
    assert not job.lacks_worker
    Worker.objects.update(seen_at=timezone.now() - Worker.SILENCE)
    assert job.lacks_worker


def test_cancelling_stops_the_process_and_keeps_no_files(job, storage, monkeypatch):
    Run.objects.update(settings={"epochs": 1000})
    children = after_first_epoch(monkeypatch, lambda child: jobs.cancel(job.pk))
    runner.run_job(job.pk)
    assert (fresh(job).state, Run.objects.get().finished) == ("cancelled", False)
    assert children[0].poll() is not None
    assert list(storage.glob("runs/*")) == []


def test_a_killed_training_process_is_started_again(job, storage, monkeypatch):
    after_first_epoch(monkeypatch, lambda child: os.kill(child.pid, signal.SIGKILL))
    runner.run_job(job.pk)
    job = fresh(job)
    assert (job.state, job.attempt) == ("done", 2)
    assert [epoch["epoch"] for epoch in job.epochs] == [1, 2, 3]
    assert len(job.run.results().ranking) == 12
    assert list(storage.glob("checkpoints/*")) == []


def test_a_failure_keeps_its_reason_and_frees_the_name(job, corpus, settings):
    settings.TRAINING_DEVICE = "cuda:99"
    runner.run_job(job.pk)
    assert fresh(job).state == "failed"
    assert "cuda:99" in fresh(job).error
    again = create_training(corpus, "run", RunConfig.build("ave", "cnn", 0, {}))
    assert list(Job.objects.all()) == [again]
