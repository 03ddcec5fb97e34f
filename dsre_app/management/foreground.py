"""A training job that a command runs itself, or leaves to a worker."""

from collections.abc import Callable

from dsre_app.management.base import Outcome
from dsre_app.management.outcomes import run_outcome
from modeling.errors import InputError
from modeling.experiments import jobs
from modeling.experiments.models import Job
from modeling.experiments.runner import run_job


def queued(job: Job, say: Callable[[str], None]) -> Outcome:
    jobs.send(job)
    if job.lacks_worker:
        say("No worker is running. Start `dsre serve` or `dsre worker`.")
    return Outcome(f"Queued “{job.run}”.", {"run": str(job.run), "job": job.pk})


def trained(job: Job, say: Callable[[str], None]) -> Outcome:
    """Its log is printed as it grows."""
    row, printed = Job.objects.filter(pk=job.pk), len(job.log)

    def print_log() -> None:
        nonlocal printed
        if fresh := (row.values_list("log", flat=True).first() or "")[printed:]:
            say(fresh)
            printed += len(fresh)

    try:
        with jobs.repeating(print_log):
            run_job(job.pk)
    except KeyboardInterrupt:
        jobs.cancel(job.pk)
        raise
    print_log()
    match ended := row.first():
        case Job(state=Job.State.DONE, run=run) if run:
            return run_outcome(run)
        case Job(state=Job.State.FAILED):
            raise InputError(ended.error)
    raise InputError("The run was cancelled, or a worker will take it over.")
