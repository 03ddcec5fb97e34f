"""What a run tells whoever started it: small dictionaries, ready for JSON."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

Event = dict[str, Any]
Report = Callable[[Event], None]

_SECONDS_BETWEEN_UPDATES = 0.5


class TrainingError(Exception):
    """Training cannot go on, for a reason that the message gives to the user."""


class DivergenceError(TrainingError):
    def __init__(self, what: str) -> None:
        super().__init__(f"Training diverged: {what} is not finite. Try a lower learning_rate.")


class Reporter:
    """Sends events. Progress is the work done so far over the work expected, in any one unit."""

    def __init__(self, report: Report) -> None:
        self.send = report
        self._total_work = 1.0
        self._done = 0.0
        self._last_update = -float("inf")

    def log(self, message: str) -> None:
        self.send({"event": "log", "message": message})

    @contextmanager
    def timing(self, work: str) -> Iterator[None]:
        started = time.monotonic()
        yield
        self.log(f"{work} took {time.monotonic() - started:.2f} s.")

    def note(self, message: str) -> None:
        """A fact that belongs with the results."""
        self.send({"event": "note", "message": message})

    def expect(self, work: float) -> None:
        self._total_work = max(work, 1.0)

    def advance(self, stage: str, work: float) -> None:
        self._done += work
        if (now := time.monotonic()) - self._last_update >= _SECONDS_BETWEEN_UPDATES:
            self._last_update = now
            fraction = min(self._done / self._total_work, 1.0)
            self.send({"event": "progress", "stage": stage, "fraction": round(fraction, 4)})
