"""Whether what the site rests on answers now."""

from collections.abc import Callable
from typing import TypedDict

from kombu.exceptions import OperationalError as BrokerError

from modeling.experiments import broker, storage_mark
from modeling.experiments.database import OUTAGES
from modeling.experiments.models import Queue, Worker


class Health(TypedDict):
    database: bool
    storage: bool
    broker: bool
    workers: dict[str, bool]  # Whether each queue has one.


def health() -> Health:
    try:
        workers = {queue: Worker.serves(queue) for queue in Queue.values}
    except OUTAGES:
        workers = {}
    return Health(
        database=bool(workers),
        storage=bool(workers) and _holds(storage_mark.bears_the_mark),
        broker=_holds(_broker_answers),
        workers=workers or dict.fromkeys(Queue.values, False),
    )


def _broker_answers() -> bool:
    with broker.connected():
        return True


def _holds(check: Callable[[], bool]) -> bool:
    try:
        return check()
    except (BrokerError, OSError, *OUTAGES):
        return False
