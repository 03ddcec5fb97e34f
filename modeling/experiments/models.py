from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

from django.db import models, transaction
from django.db.models import Q
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone

from modeling.corpus import Corpus as StoredCorpus
from modeling.corpus.corrections import describe_overrides
from modeling.errors import InputError
from modeling.experiments import files
from modeling.experiments.naming import Named
from modeling.facts import Facts
from modeling.metrics import by_title
from modeling.predictions import Predictions, TrainingScores
from modeling.ranking import Ranking
from modeling.results import Results


class Corpus(Named):
    """An imported corpus. It never changes."""

    folder = models.CharField(max_length=200)
    summary = models.JSONField()
    synthetic = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "corpora"

    def open(self) -> StoredCorpus:
        return StoredCorpus.open(files.local_path(self.folder))


class Run(Named):
    """One system's predictions for a corpus's test split, trained here or imported."""

    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="runs")
    method = models.CharField(max_length=40, blank=True)  # Blank for an imported run.
    encoder = models.CharField(max_length=40, blank=True)
    seed = models.BigIntegerField(null=True)
    settings = models.JSONField(default=dict)
    selects = models.BooleanField(default=False)
    folder = models.CharField(max_length=200, blank=True)  # Blank until the run has finished.
    held_out = models.JSONField(default=dict)
    dev_auc = models.FloatField(null=True)  # Of the epoch that was kept, if there was a choice.
    by_experiment = models.BooleanField(default=False)  # Otherwise no experiment cancels it.
    # The verdicts that override its training labels, frozen at its creation, and their counts.
    corrections = models.CharField(max_length=200, blank=True)
    verdicts = models.JSONField(null=True)

    @property
    def finished(self) -> bool:
        return bool(self.folder)

    @property
    def held_out_by_title(self) -> dict[str, dict[str, Any]]:
        return by_title(self.held_out)

    @property
    def on_simulated_verdicts(self) -> bool:
        return bool(self.verdicts and self.verdicts["simulated"])

    @property
    def verdict_mark(self) -> str:
        if not self.verdicts:
            return ""
        return "with simulated verdicts" if self.on_simulated_verdicts else "with verdicts"

    @property
    def overrides(self) -> str:
        return describe_overrides(self.verdicts) if self.verdicts else ""

    @property
    def only_tunes(self) -> bool:
        """It was trained to choose settings, so its test figures must not tempt anyone."""
        roles = {trial.tuning for trial in self.trials.all()}
        return bool(self.settings.get("fold")) or (self.by_experiment and roles == {True})

    @classmethod
    def spent(cls) -> Q:
        """An experiment may yet retry its own."""
        return Q(job__state__in=Job.SPENT) & ~Q(pk__in=Trial.objects.values("run"))

    def results(self) -> Results:
        path = self.path()
        decisions = Predictions.open(path).decisions if self.selects else None
        return Results(self.corpus.open(), Ranking.open(path), decisions)

    def training_scores(self) -> TrainingScores:
        if scores := TrainingScores.open(self.path()):
            return scores
        cause = "it was stored without them" if self.method else "its predictions were imported"
        raise InputError(
            f"The run “{self.name}” has no scores for the training pairs: {cause}. "
            "Train a new run to get them."
        )

    def model_path(self) -> Path:
        if not self.method:
            raise InputError(f"The run “{self.name}” has no model: its predictions were imported.")
        return self.path()

    def path(self) -> Path:
        if not self.finished:
            raise InputError(f"The run “{self.name}” has not finished.")
        return files.local_path(self.folder)


class Experiment(Named):
    """Configurations × seeds on one corpus. It keeps its own copy of all that a preset says."""

    class Tuning(models.TextChoices):
        DEVELOPMENT = "development", "Grid, on the development split"
        FOLDS = "cross-validation", "Grid, cross-validated"

    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="experiments")
    configurations = models.JSONField()  # Each a `plans.Planned`. The first is the baseline.
    seeds = models.JSONField()
    shared_settings = models.TextField(blank=True)
    tuning = models.CharField(max_length=20, choices=Tuning, blank=True)  # Blank unless a grid.
    preset = models.CharField(max_length=40, blank=True)
    title = models.TextField(blank=True)
    claims = models.JSONField(default=list)
    needs_descriptions = models.BooleanField(default=False)
    cancelled = models.BooleanField(default=False)


class Trial(models.Model):
    """A run's place in an experiment. A grid has its winner once it has trials that do not tune."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="trials")
    configuration = models.PositiveIntegerField()  # An index into the experiment's.
    seed = models.BigIntegerField()
    fold = models.PositiveSmallIntegerField(default=0)
    tuning = models.BooleanField(default=False)  # Only its development AUC counts.
    run = models.ForeignKey(Run, models.PROTECT, related_name="trials")

    class Meta:
        verbose_name = "place in an experiment"
        constraints = [
            models.UniqueConstraint(
                fields=["experiment", "configuration", "seed", "fold", "tuning"], name="trial_once"
            )
        ]

    def __str__(self) -> str:
        return f"{self.experiment} ({self.label}, {self.round})"

    @property
    def label(self) -> str:
        return str(self.experiment.configurations[self.configuration]["label"])

    @property
    def round(self) -> str:
        return f"fold {self.fold}" if self.fold else f"seed {self.seed}"


class Queue(models.TextChoices):
    TRAINING = "training"  # Apart, so that an import never waits behind a night of training.
    DEFAULT = "default"


class Job(models.Model):
    """Work for a worker. This row is the truth; a Celery message only points at it."""

    class Kind(models.TextChoices):
        TRAIN = "train", "Training"
        IMPORT_CORPUS = "import_corpus", "Corpus import"
        BUILD_CORPUS = "build_corpus", "Distant supervision"
        IMPORT_RUN = "import_run", "Import of predictions"
        PREDICT = "predict", "New sentences"

    class State(models.TextChoices):
        DRAFT = "draft"  # Uploaded, and waiting to be confirmed.
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    ACTIVE = (State.QUEUED, State.RUNNING)
    SPENT = (State.FAILED, State.CANCELLED)

    kind = models.CharField(max_length=20, choices=Kind)
    queue = models.CharField(max_length=20, choices=Queue)
    arguments = models.JSONField(default=dict)
    scratch = models.CharField(max_length=200, blank=True)  # Uploads or checkpoints.
    # What the job makes. An import sets its own only when it succeeds.
    run = models.OneToOneField(Run, models.CASCADE, null=True, related_name="job")
    corpus = models.OneToOneField(Corpus, models.CASCADE, null=True, related_name="job")
    # A job that scores new sentences has the run that it uses, and once done a folder of facts.
    predictor = models.ForeignKey(Run, models.CASCADE, null=True, related_name="uses")
    folder = models.CharField(max_length=200, blank=True)

    state = models.CharField(max_length=20, choices=State, default=State.QUEUED, db_index=True)
    attempt = models.PositiveIntegerField(default=0)
    crashes = models.PositiveIntegerField(default=0)
    worker = models.CharField(max_length=300, blank=True)
    created_at = models.DateTimeField("created", auto_now_add=True)
    seen_at = models.DateTimeField(default=timezone.now)  # Last sent, or last heartbeat.
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    stage = models.TextField(blank=True)
    fraction = models.FloatField(default=0)
    seconds_left = models.FloatField(null=True)
    epochs = models.JSONField(default=list)
    notes = models.JSONField(default=list)
    log = models.TextField(blank=True)
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.arguments['name']}"

    @property
    def active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def resumable(self) -> bool:
        return self.kind == self.Kind.TRAIN and self.state == self.State.FAILED

    @property
    def needs_scratch(self) -> bool:
        """It has not ended, or has failed with a checkpoint to resume from."""
        return self.state == self.State.DRAFT or self.active or self.resumable

    @property
    def waiting(self) -> bool:
        """Queued, or held by a worker that has fallen silent."""
        silent = self.seen_at < timezone.now() - Worker.SILENCE
        return self.state == self.State.QUEUED or (self.state == self.State.RUNNING and silent)

    @property
    def lacks_worker(self) -> bool:
        return self.waiting and not Worker.serves(self.queue)

    @property
    def seconds(self) -> float | None:
        if self.started_at is None:
            return None
        return ((self.finished_at or timezone.now()) - self.started_at).total_seconds()

    def facts(self) -> Facts:
        if not self.folder:
            state = f"its state is “{self.state}”" if self.predictor_id else "it scores nothing"
            raise InputError(f"This job has no facts: {state}. {self.error}".strip())
        return Facts.open(files.local_path(self.folder))


class Worker(models.Model):
    """A worker's sign of life, one row for each queue that it serves."""

    SILENCE = timedelta(seconds=10)  # After this long, it counts as gone.

    name = models.CharField(max_length=300)
    queue = models.CharField(max_length=20, choices=Queue)
    device = models.TextField(blank=True, db_default="")  # What it trains on, if it does.
    seen_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "queue"], name="worker_per_queue")]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def serves(cls, queue: str) -> bool:
        return cls.objects.filter(queue=queue, seen_at__gt=timezone.now() - cls.SILENCE).exists()


class StorageMark(models.Model):
    """A folder that the site has left in its file storage, by which workers know theirs."""

    folder = models.CharField(max_length=200)

    def __str__(self) -> str:
        return self.folder


@receiver(post_delete, sender=Corpus)
@receiver(post_delete, sender=Run)
@receiver(post_delete, sender=Job)
def discard_files(instance: Corpus | Run | Job, **_: Any) -> None:
    for name in "folder", "scratch", "corrections":
        transaction.on_commit(partial(files.discard, getattr(instance, name, "")))
