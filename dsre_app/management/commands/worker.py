import re
from argparse import ArgumentParser, Namespace
from functools import partial

from django.conf import settings

from dsre_app.celery import app
from dsre_app.management.base import WorkbenchCommand
from modeling.errors import InputError
from modeling.experiments import jobs
from modeling.experiments.models import Queue
from modeling.lifeline import exit_with_parent


class Command(WorkbenchCommand):
    help = "Run a Celery worker. It takes one job at a time."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", choices=Queue.values, help="by default, both")
        parser.add_argument("--device", default="auto", help="auto, cpu, cuda or cuda:N")
        parser.add_argument("--embedded", action="store_true", help="quiet; ends with its input")

    def run(self, given: Namespace) -> None:
        if not re.fullmatch(r"auto|cpu|cuda(:\d+)?", given.device):
            raise InputError(f"The device is auto, cpu, cuda or cuda:N, not “{given.device}”.")
        if given.embedded:
            exit_with_parent()
        settings.TRAINING_DEVICE = given.device
        queues = [given.queue] if given.queue else Queue.values
        worker = app.Worker(
            hostname=f"dsre@{jobs.worker_name()}",
            queues=queues,
            quiet=given.embedded,
            loglevel="WARNING" if given.embedded else "INFO",
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        with jobs.repeating(partial(jobs.sweep, queues)):
            worker.start()
