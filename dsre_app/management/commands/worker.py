import os
from argparse import ArgumentParser, Namespace
from functools import partial

from celery.signals import worker_shutting_down
from django.conf import settings

from dsre_app import readiness
from dsre_app.celery import app
from dsre_app.management.base import WorkbenchCommand
from modeling.experiments import jobs
from modeling.experiments.models import Queue
from modeling.lifeline import exit_with_parent


class Command(WorkbenchCommand):
    help = "Run a Celery worker. It takes one job at a time."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", choices=Queue.values, help="by default, both")
        parser.add_argument(
            "--device", default=settings.TRAINING_DEVICE, help="auto, cpu, cuda or cuda:N"
        )
        parser.add_argument("--embedded", action="store_true", help="quiet; ends with its input")

    def run(self, given: Namespace) -> None:
        readiness.check_device(given.device)
        if given.embedded:  # Its site has checked the rest, and waits for an absent broker.
            exit_with_parent()
        else:
            readiness.check_worker()
        settings.TRAINING_DEVICE = given.device
        queues = [given.queue] if given.queue else Queue.values
        device = readiness.describe_device(given.device) if Queue.TRAINING in queues else ""
        worker_shutting_down.connect(_hand_back_and_exit)
        worker = app.Worker(
            hostname=f"dsre@{jobs.worker_name()}",
            queues=queues,
            quiet=given.embedded,
            loglevel=settings.LOG_LEVEL or ("WARNING" if given.embedded else "INFO"),
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        with jobs.repeating(partial(jobs.sweep, queues, device)):
            worker.start()


def _hand_back_and_exit(**_: object) -> None:
    """Celery would wait for the job to end, which may take all night."""
    try:
        jobs.release(jobs.worker_name())
    finally:
        os._exit(0)
