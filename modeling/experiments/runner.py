"""Running a job, on a worker or in the foreground of a command."""

import logging
from collections.abc import Callable

from django.db import connection

from modeling.errors import InputError
from modeling.experiments import (
    building,
    children,
    corpora,
    files,
    jobs,
    predicting,
    runs,
    training,
)
from modeling.experiments.database import OUTAGES
from modeling.experiments.models import Job
from modeling.storage_faults import describe_storage_fault

logger = logging.getLogger(__name__)

HANDLERS: dict[str, Callable[[jobs.Attempt], None]] = {
    Job.Kind.TRAIN: training.train,
    Job.Kind.IMPORT_CORPUS: corpora.import_uploaded_corpus,
    Job.Kind.BUILD_CORPUS: building.build_uploaded_corpus,
    Job.Kind.IMPORT_RUN: runs.import_uploaded_run,
    Job.Kind.PREDICT: predicting.predict,
}


def run_job(job_id: int) -> None:
    """Returns when the job has ended, or is not this process's to run."""
    try:
        while attempt := jobs.claim(job_id):
            logger.info("Job %s, attempt %s: %s", job_id, attempt.job.attempt, attempt.job)
            _run(attempt)
    except jobs.SupersededError:
        logger.info("Job %s was cancelled or taken over.", job_id)
    except OUTAGES as error:
        # Its heartbeat has stopped, so a sweep will requeue it when the database is back.
        logger.warning("Job %s has lost the database: %s", job_id, error)
        connection.close()


def _run(attempt: jobs.Attempt) -> None:
    try:
        with jobs.repeating(attempt.beat):
            files.forget_copy(attempt.job.scratch)
            HANDLERS[attempt.job.kind](attempt)
    except children.KilledError:
        jobs.requeue(attempt.row)
    except (jobs.SupersededError, *OUTAGES):
        raise
    except InputError as error:
        _fail(attempt, str(error))
    except OSError as error:
        _fail(attempt, describe_storage_fault(error))
    except Exception as error:
        logger.exception("%s failed", attempt.job)
        _fail(attempt, f"Unexpected error: {error!r}")


def _fail(attempt: jobs.Attempt, cause: str) -> None:
    logger.info("Job %s failed: %s", attempt.job.pk, cause)
    files.discard(attempt.output)  # First, since the database may share a full disk.
    attempt.end(Job.State.FAILED, error=cause)
