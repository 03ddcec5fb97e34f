"""A training job: a child process does the work, and its events go into the job's row."""

import json
import subprocess
import time
from collections import deque
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from modeling import lifeline
from modeling.errors import InputError
from modeling.experiments import files
from modeling.experiments.jobs import Attempt
from modeling.experiments.models import Run
from modeling.experiments.runs import store_ranking
from modeling.predictions import Predictions
from modeling.ranking import Ranking
from modeling.textfiles import json_object, printable

_PACE_SAMPLES = 120  # About a minute of progress events.


class KilledError(Exception):
    """The training process was killed from outside, so it is worth resuming."""


def train(attempt: Attempt) -> None:
    run = Run.objects.select_related("corpus").get(job=attempt.job)
    # Beside the checkpoints, so that what a killed attempt leaves is removed with them.
    output = f"{attempt.job.scratch}/attempt-{attempt.job.attempt}"
    _train_in_child(attempt, run, output)
    attempt.update(stage="Ranking and evaluating")
    with files.new_folder("runs") as folder:
        files.local_path(output).replace(files.local_path(folder))
        corpus = run.corpus.open()
        scores = Predictions.open(files.local_path(folder)).scores
        ranking = Ranking.from_scores(corpus.test, corpus.relations, scores)
        outcome = store_ranking(corpus, ranking, folder)
        with transaction.atomic():
            attempt.finish()
            Run.objects.filter(pk=run.pk).update(**outcome)


def _train_in_child(attempt: Attempt, run: Run, folder: str) -> None:
    config = {name: getattr(run, name) for name in ("method", "encoder", "seed", "settings")}
    options = {
        "corpus": files.local_path(run.corpus.folder),
        "cache": files.local_path(f"{run.corpus.folder}/cache"),
        "checkpoints": files.local_path(attempt.job.scratch),
        "output": files.local_path(folder),
        "device": settings.TRAINING_DEVICE,
        "config": json.dumps(config),
    }
    arguments = [f"--{name}={value}" for name, value in options.items()]
    journal = Journal(attempt)
    with lifeline.spawn(
        "modeling.training", *arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as child:
        attempt.on_superseded = child.kill
        try:
            for line in child.stdout or ():
                journal.record(json_object(line) or {"event": "log", "message": line.rstrip()})
            status = child.wait()
        finally:
            child.kill()
    if status < 0:
        journal.log(f"The training process was stopped by signal {-status}.")
        raise KilledError
    if status:
        raise InputError(journal.error or "Training stopped unexpectedly. The log says where.")


class Journal:
    """Keeps a job's row up to date with the events of its training process."""

    def __init__(self, attempt: Attempt) -> None:
        self.attempt = attempt
        self.error = ""
        self._log = attempt.job.log
        self._epochs = {epoch["epoch"]: epoch for epoch in attempt.job.epochs}
        self._notes: list[str] = []
        self._pace: deque[tuple[float, float]] = deque(maxlen=_PACE_SAMPLES)
        self.log(f"Attempt {attempt.job.attempt} on {attempt.job.worker}.")

    def record(self, event: dict[str, Any]) -> None:
        match event:
            case {"event": "progress", "stage": stage, "fraction": fraction}:
                seconds_left = self._seconds_left(fraction)
                self.attempt.update(stage=stage, fraction=fraction, seconds_left=seconds_left)
            case {"event": "epoch", "epoch": number, "loss": loss, "dev_auc": auc}:
                if self._epochs.get(number) == event:
                    return  # A resumed run repeats its earlier epochs.
                self._epochs[number] = event
                self.attempt.update(epochs=list(self._epochs.values()))
                measures = {"loss": loss, "development AUC": auc, **event["diagnostics"]}
                listed = (f"{name} {x:.4g}" for name, x in measures.items() if x is not None)
                self.log(f"Epoch {number}: {', '.join(listed)}.")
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
