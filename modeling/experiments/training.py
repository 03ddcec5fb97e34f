"""A training job: a child process trains, and its predictions are then ranked and evaluated."""

import json
import logging

from django.conf import settings

from modeling.experiments import files
from modeling.experiments.children import Child, Journal, start
from modeling.experiments.conducting import finishing
from modeling.experiments.jobs import Attempt
from modeling.experiments.marks import mark_model
from modeling.experiments.models import Run
from modeling.experiments.runs import store_ranking
from modeling.predictions import Predictions
from modeling.ranking import Ranking
from modeling.training.events import Reporter
from modeling.training.process import CHECKPOINT_FILE

logger = logging.getLogger(__name__)


def train(attempt: Attempt) -> None:
    run = Run.objects.select_related("corpus").get(job=attempt.job)
    journal = Journal(attempt, on_epoch=lambda: _share_checkpoint(attempt))
    journal.follow(_start_child(attempt, run))
    attempt.update(stage="Ranking and evaluating")
    with files.new_folder("runs") as folder:
        files.local_path(attempt.output).replace(files.local_path(folder))
        mark_model(files.local_path(folder), run)
        with Reporter(journal.record).timing("Ranking and evaluating"):
            corpus = run.corpus.open()
            scores = Predictions.open(files.local_path(folder)).scores
            ranking = Ranking.from_scores(corpus.test, corpus.relations, scores)
            outcome = store_ranking(corpus, ranking, folder)
        with finishing(run):
            attempt.finish()
            Run.objects.filter(pk=run.pk).update(dev_auc=journal.dev_auc, **outcome)


def _share_checkpoint(attempt: Attempt) -> None:
    """So that any host can resume. If the storage is away, training goes on without."""
    try:
        files.publish(f"{attempt.job.scratch}/{CHECKPOINT_FILE}")
    except OSError as error:
        logger.warning("Job %s could not share its checkpoint: %s", attempt.job.pk, error.strerror)


def _start_child(attempt: Attempt, run: Run) -> Child:
    config = {name: getattr(run, name) for name in ("method", "encoder", "seed", "settings")}
    options = {
        "corpus": files.local_path(run.corpus.folder),
        "cache": files.local_path(f"{run.corpus.folder}/cache"),
        "checkpoints": files.local_path(attempt.job.scratch),
        "output": files.local_path(attempt.output),
        "device": settings.TRAINING_DEVICE,
        "config": json.dumps(config),
    }
    if run.corrections:
        options["corrections"] = files.local_path(run.corrections)
    arguments = [f"--{name}={value}" for name, value in options.items()]
    return start("modeling.training", *arguments)
