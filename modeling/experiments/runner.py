"""Running a job, on a worker or in the foreground of a command."""

import logging
from collections.abc import Callable

from modeling.errors import InputError
from modeling.experiments import building, children, corpora, jobs, predicting, runs, training
from modeling.experiments.models import Job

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
    while attempt := jobs.claim(job_id):
        try:
            with jobs.repeating(attempt.beat):
                HANDLERS[attempt.job.kind](attempt)
        except jobs.SupersededError:
            return
        except children.KilledError:
            jobs.requeue(attempt.row)
        except InputError as error:
            jobs.end(attempt.row, Job.State.FAILED, error=str(error))
        except Exception as error:
            logger.exception("%s failed", attempt.job)
            jobs.end(attempt.row, Job.State.FAILED, error=f"Unexpected error: {error!r}")
