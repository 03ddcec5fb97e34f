"""Whatever needs torch runs in a child process, whose events go into the job's row."""

import subprocess
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from threading import Timer
from typing import Any

from django.utils import timezone

from modeling import lifeline
from modeling.errors import InputError
from modeling.experiments.jobs import Attempt
from modeling.textfiles import json_object, printable

Child = subprocess.Popen[str]

SPARE_SECONDS = 600
_PACE_SAMPLES = 120  # About a minute of progress events.


class KilledError(Exception):
    """The child was killed from outside, so it is worth another attempt."""


def start(module: str, *arguments: str) -> Child:
    return lifeline.spawn(module, *arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


class Spares:
    """Children that are started ahead of their job, and wait for it on their standard input."""

    def __init__(self, module: str) -> None:
        self.module = module
        self._waiting: list[Child] = []  # Only atomic operations: the timer has its own thread.

    def take(self) -> Child:
        with suppress(IndexError):
            if (spare := self._waiting.pop()).poll() is None:
                return spare
        return start(self.module)

    def keep_spare(self) -> None:
        spare = start(self.module)
        self._waiting.append(spare)
        timer = Timer(SPARE_SECONDS, self._dismiss, [spare])
        timer.daemon = True
        timer.start()

    def _dismiss(self, spare: Child) -> None:
        with suppress(ValueError):  # A job has taken it.
            self._waiting.remove(spare)
            spare.communicate()  # Closes its input, which ends it.


class Journal:
    """Keeps a job's row up to date with the events of its child process."""

    def __init__(self, attempt: Attempt, on_epoch: Callable[[], None] = lambda: None) -> None:
        self.attempt = attempt
        self.on_epoch = on_epoch
        self.error = ""
        self.dev_auc: float | None = None  # Of the epoch that a training kept.
        self._log = attempt.job.log
        self._epochs = {epoch["epoch"]: epoch for epoch in attempt.job.epochs}
        self._notes: list[str] = []
        self._pace: deque[tuple[float, float]] = deque(maxlen=_PACE_SAMPLES)
        self.log(f"Attempt {attempt.job.attempt} on {attempt.job.worker}.")

    def follow(self, child: Child) -> None:
        """Returns when the child has succeeded. However this ends, the child is gone."""
        with child:
            self.attempt.on_superseded = child.kill
            try:
                for line in child.stdout or ():
                    self.record(json_object(line) or {"event": "log", "message": line.rstrip()})
                status = child.wait()
            finally:
                child.kill()
        if status < 0:
            self.log(f"The process was stopped by signal {-status}.")
            raise KilledError
        if status:
            raise InputError(self.error or "The process stopped unexpectedly. The log says where.")

    def record(self, event: dict[str, Any]) -> None:
        match event:
            case {"event": "progress", "stage": stage, "fraction": fraction}:
                seconds_left = self._seconds_left(fraction)
                self.attempt.update(stage=stage, fraction=fraction, seconds_left=seconds_left)
            case {"event": "epoch", "epoch": number, "loss": loss, "dev_auc": auc}:
                if self._epochs.get(number) == event:
                    return  # A resumed run repeats its earlier epochs.
                self.on_epoch()
                self._epochs[number] = event
                self.attempt.update(epochs=list(self._epochs.values()))
                measures = {"loss": loss, "development AUC": auc, **event["diagnostics"]}
                listed = (f"{name} {x:.4g}" for name, x in measures.items() if x is not None)
                self.log(f"Epoch {number} took {event['seconds']:.2f} s: {', '.join(listed)}.")
            case {"event": "kept", "dev_auc": auc}:
                self.dev_auc = auc
            case {"event": kind, "message": message}:
                self.log(message)
                if kind == "note":
                    self._notes.append(message)
                    self.attempt.update(notes=self._notes)
                elif kind == "error":
                    self.error = message

    def log(self, message: str) -> None:
        self._log += f"{timezone.now():%H:%M:%S} {printable(message)}\n"
        self.attempt.update(log=self._log)

    def _seconds_left(self, fraction: float) -> float | None:
        """At the recent pace, so that set-up time and a resumed start soon stop counting."""
        now = time.monotonic()
        self._pace.append((now, fraction))
        then, earlier = self._pace[0]
        return (now - then) / (fraction - earlier) * (1 - fraction) if fraction > earlier else None
