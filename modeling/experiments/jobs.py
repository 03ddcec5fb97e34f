"""The job protocol.

A message may be lost or arrive twice, and a worker may die at any point. A job still ends
exactly once: every change of its row is an UPDATE conditional on its state and attempt number.
"""

import logging
import os
import socket
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from modeling.errors import InputError
from modeling.experiments import broker, files
from modeling.experiments.database import OUTAGES
from modeling.experiments.models import Job, Worker

HEARTBEAT_SECONDS = 2
STALE_AFTER = timedelta(seconds=settings.WORKER_TIMEOUT)
RESEND_AFTER = min(STALE_AFTER / 3, timedelta(seconds=10))
KEEP_DRAFTS = timedelta(days=1)
MAX_CRASHES = 5

logger = logging.getLogger(__name__)


class SupersededError(Exception):
    """The job was cancelled, or another attempt has it."""


class Attempt:
    """One worker's hold on a job. Each write is also a heartbeat."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.row = Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempt=job.attempt)
        self.on_superseded: Callable[[], None] = lambda: None
        self._unwritten: dict[str, Any] = {}

    @property
    def output(self) -> str:
        """In the job's scratch folder, so that what a killed attempt leaves is removed with it."""
        return f"{self.job.scratch}/attempt-{self.job.attempt}"

    def update(self, **fields: Any) -> None:
        """The work outlasts an outage of the database: the next write brings these along."""
        self._unwritten |= fields
        try:
            self._write(**self._unwritten)
        except OUTAGES:
            connection.close()
        else:
            self._unwritten = {}

    def finish(self, **fields: Any) -> None:
        """Call in the transaction that stores the result, so that both happen or neither."""
        if not self.end(Job.State.DONE, fraction=1, **fields):
            raise SupersededError

    def end(self, state: Job.State, **fields: Any) -> bool:
        return end(self.row, state, **self._unwritten | fields)

    def beat(self) -> None:
        try:
            self._write()
        except SupersededError:
            self.on_superseded()

    def _write(self, **fields: Any) -> None:
        if not self.row.update(seen_at=timezone.now(), **fields):
            raise SupersededError


def worker_name(process_id: int | None = None) -> str:
    return f"{socket.gethostname()}:{process_id or os.getpid()}"


def send(job: Job) -> None:
    """If the broker is down the row stays queued, and a later sweep sends it again."""
    transaction.on_commit(lambda: broker.announce(job.pk, job.queue), robust=True)


def confirm(draft: Job, **arguments: object) -> None:
    """Queues a draft, once however often it is asked."""
    if Job.objects.filter(pk=draft.pk, state=Job.State.DRAFT).update(
        state=Job.State.QUEUED, arguments=draft.arguments | arguments, seen_at=timezone.now()
    ):
        send(draft)
    draft.refresh_from_db()


def claim(job_id: int) -> Attempt | None:
    now = timezone.now()
    with transaction.atomic():
        claimed = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
            state=Job.State.RUNNING,
            attempt=F("attempt") + 1,
            worker=worker_name(),
            started_at=now,
            seen_at=now,
            stage="Starting",
            seconds_left=None,
        )
        return Attempt(Job.objects.get(pk=job_id)) if claimed else None


def cancel(job_id: int) -> None:
    open_states = Job.State.DRAFT, *Job.ACTIVE
    end(Job.objects.filter(pk=job_id, state__in=open_states), Job.State.CANCELLED)


def end(jobs: QuerySet[Job], state: Job.State, **fields: Any) -> bool:
    """A training that fails keeps its checkpoint, so that it can be resumed."""
    with transaction.atomic():
        ending = list(jobs.select_for_update().values_list("kind", "scratch"))
        jobs.update(
            **fields | {"state": state, "finished_at": timezone.now(), "seconds_left": None}
        )
        for kind, scratch in ending:
            if not Job(kind=kind, state=state).needs_scratch:
                transaction.on_commit(partial(files.discard, scratch))
    return bool(ending)


def requeue(crashed: QuerySet[Job]) -> None:
    """The next attempt resumes from the last checkpoint."""
    error = f"Interrupted {MAX_CRASHES} times. The worker may have run out of memory."
    end(crashed.filter(crashes__gte=MAX_CRASHES - 1), Job.State.FAILED, error=error)
    crashed.update(state=Job.State.QUEUED, crashes=F("crashes") + 1)


def requeue_silent() -> None:
    requeue(Job.objects.filter(state=Job.State.RUNNING, seen_at__lt=timezone.now() - STALE_AFTER))


def restart(job: Job) -> None:
    """Queues a spent training again, unsent. One that was cancelled has no checkpoint left."""
    cleared = "state crashes seen_at finished_at stage fraction epochs notes error".split()
    fields = {name: getattr(Job(), name) for name in cleared}
    spent = Job.objects.filter(pk=job.pk)
    if not spent.filter(state=Job.State.FAILED).update(**fields):
        # A new folder, since the cancelled attempt may not have stopped writing to its own.
        spent.filter(state=Job.State.CANCELLED).update(
            scratch=files.new_key("checkpoints"), **fields
        )
    job.refresh_from_db()


def resume(job: Job) -> None:
    if not job.resumable:
        raise InputError("Only a training that has failed can be resumed.")
    restart(job)


def release(worker: str) -> None:
    """Hands back the job of a worker that was stopped on purpose, for the next sweep to send."""
    held = Job.objects.filter(state=Job.State.RUNNING, worker=worker)
    held.update(state=Job.State.QUEUED, seen_at=timezone.now() - RESEND_AFTER)
    Worker.objects.filter(name=worker).delete()


def sweep(queues: Collection[str], device: str = "") -> None:
    """A worker's round: show that it is alive, and pick up what others dropped."""
    now, name = timezone.now(), worker_name()
    Worker.objects.filter(seen_at__lt=now - STALE_AFTER).delete()
    Worker.objects.bulk_create(
        [Worker(name=name, queue=queue, device=device, seen_at=now) for queue in queues],
        update_conflicts=True,
        unique_fields=["name", "queue"],
        update_fields=["device", "seen_at"],
    )
    abandoned = Job.objects.filter(state=Job.State.DRAFT, seen_at__lt=now - KEEP_DRAFTS)
    if abandoned.exists():
        end(abandoned, Job.State.CANCELLED)
    requeue_silent()
    if Job.objects.filter(state=Job.State.RUNNING, worker=name).exists():
        return  # Only to an idle worker does a waiting job mean that its message was lost.
    waiting = Job.objects.filter(
        state=Job.State.QUEUED, queue__in=queues, seen_at__lt=now - RESEND_AFTER
    )
    for job in waiting.order_by("pk"):
        if waiting.filter(pk=job.pk).update(seen_at=now):
            send(job)


@contextmanager
def repeating(step: Callable[[], None]) -> Iterator[None]:
    """Run a step on every heartbeat, in a thread, for as long as the block lasts."""
    stopped = threading.Event()

    def loop() -> None:
        while not stopped.is_set():
            try:
                step()
            except DatabaseError as error:
                logger.warning("Missed a heartbeat: %s", error)
                connection.close()
            stopped.wait(HEARTBEAT_SECONDS)
        connection.close()

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()
