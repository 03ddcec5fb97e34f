"""What a process of its own does before it loads torch, and how it reports to its parent."""

import json
import os
from collections.abc import Callable

from modeling.errors import InputError
from modeling.training.events import Event, TrainingError


def let_idle_threads_sleep() -> None:
    """Spinning ones make torch ten times slower as soon as anything else wants a core."""
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")


def print_event(event: Event) -> None:
    print(json.dumps(event, allow_nan=False), flush=True)


def exit_status_of(work: Callable[[], None]) -> int:
    """A failure that users should read becomes the last event."""
    try:
        work()
    except (InputError, TrainingError, OSError) as error:
        print_event({"event": "error", "message": str(error)})
        return 1
    return 0
