"""What a process of its own does before it loads torch, and how it reports to its parent."""

import json
import os
from collections.abc import Callable

from modeling.errors import InputError
from modeling.storage_faults import describe_storage_fault
from modeling.training.events import Event, TrainingError

CHECKPOINT_FILE = "checkpoint.safetensors"  # Here, as the parent must not load torch to name it.
_SPINS = 2000


def let_idle_threads_sleep() -> None:
    """After a short wait, which spans most gaps between two operations.

    By default they spin for so long that torch gets ten times slower as soon as anything else
    wants a core. With no wait at all, waking them takes longer than most operations.
    """
    if "OMP_WAIT_POLICY" not in os.environ:
        os.environ["OMP_WAIT_POLICY"] = "PASSIVE"
        os.environ.setdefault("GOMP_SPINCOUNT", str(_SPINS))


def print_event(event: Event) -> None:
    print(json.dumps(event, allow_nan=False), flush=True)


def exit_status_of(work: Callable[[], None]) -> int:
    """A failure that users should read becomes the last event."""
    try:
        work()
    except (InputError, TrainingError) as error:
        cause = str(error)
    except OSError as error:
        cause = describe_storage_fault(error)
    else:
        return 0
    print_event({"event": "error", "message": cause})
    return 1
