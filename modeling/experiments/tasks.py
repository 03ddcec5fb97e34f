"""The one Celery task. `jobs` states what is guaranteed."""

from celery import shared_task

from modeling.experiments import broker, runner


@shared_task(name=broker.TASK_NAME)
def run_job(job_id: int) -> None:
    runner.run_job(job_id)
