"""Telling workers of a job. Nothing waits for the broker, since a lost message is sent again."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from celery import current_app
from kombu import Connection
from kombu.exceptions import OperationalError as BrokerError

TASK_NAME = "dsre.run_job"

logger = logging.getLogger(__name__)


@contextmanager
def connected() -> Iterator[Connection]:
    """After one try. Raises BrokerError."""
    with current_app.connection_for_write() as connection:
        yield connection.ensure_connection(max_retries=0)


def announce(job_id: int, queue: str) -> None:
    try:
        with connected() as connection:
            current_app.send_task(
                TASK_NAME, args=[job_id], queue=queue, connection=connection, retry=False
            )
    except BrokerError as error:
        logger.warning("Job %s waits for the broker: %s", job_id, error)
