"""What the site and a worker check as they start. Each refusal says what to set."""

import logging
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.utils import timezone
from kombu.exceptions import OperationalError as BrokerError

from modeling import lifeline
from modeling.errors import InputError
from modeling.experiments import broker, files, storage_mark

_MOST_CLOCK_DRIFT = timedelta(seconds=3)  # Heartbeats carry the time of the host that sends them.

logger = logging.getLogger(__name__)


def check_site() -> None:
    _check_clock()
    with _reaching_storage():
        if not storage_mark.holds_the_corpora():
            raise InputError(
                f"This database's corpora are not in {settings.FILES}. Mount their storage, or "
                "name it in DSRE_FILES."
            )
        storage_mark.leave_mark()
    if problem := _broker_problem():  # Annotators need no broker, so the site starts without.
        logger.warning("%s Jobs wait until it answers.", problem)


def check_worker() -> None:
    _check_clock()
    with _reaching_storage():
        if not (storage_mark.holds_the_corpora() and storage_mark.bears_the_mark()):
            raise InputError(
                f"The files in {settings.FILES} do not belong with this database. Start the site "
                "first, and give each worker the site's DATABASE_URL and DSRE_FILES."
            )
        with files.new_folder("probes") as folder:
            files.local_path(f"{folder}/probe").touch()
            files.publish(folder)
        files.discard(folder)
    if problem := _broker_problem():
        raise InputError(problem)


def check_device(name: str) -> None:
    if not re.fullmatch(r"auto|cpu|cuda(:\d+)?", name):
        raise InputError(f"The device is auto, cpu, cuda or cuda:N, not “{name}”.")


def describe_device(name: str) -> str:
    """What torch makes of it. A process of its own asks, so that the worker stays small."""
    if name == "cpu":
        return name
    probe = lifeline.spawn("modeling.training.device_probe", name, stdout=subprocess.PIPE)
    said = probe.communicate()[0].strip()
    if probe.returncode:
        raise InputError(said or "torch cannot be loaded here.")
    return said


def _check_clock() -> None:
    if connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        before = timezone.now()
        cursor.execute("SELECT clock_timestamp()")
        [theirs] = cursor.fetchone()
    if (drift := max(before - theirs, theirs - timezone.now())) > _MOST_CLOCK_DRIFT:
        raise InputError(
            f"This host's clock is {drift.total_seconds():.0f} s off the database's, so live "
            "workers would be taken for dead. Synchronise the clocks, as with NTP."
        )


def _broker_problem() -> str | None:
    try:
        with broker.connected():
            return None
    except BrokerError as error:
        return f"The broker cannot be reached ({error}). Check CELERY_BROKER_URL."
    except (ImportError, KeyError, ValueError) as error:
        raise InputError("CELERY_BROKER_URL must look like redis://host:6379/0.") from error


@contextmanager
def _reaching_storage() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot keep files in {settings.FILES}: {error.strerror}. Check DSRE_FILES."
        ) from error
