"""Making runs: by starting to train, or from another system's predictions."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User

from modeling.config import ENCODERS, METHODS, RunConfig
from modeling.config.transformer import TransformerSettings, check_model_name
from modeling.corpus import Corpus as StoredCorpus
from modeling.corpus.corrections import Corrections
from modeling.errors import InputError
from modeling.experiments import files, jobs
from modeling.experiments.models import Corpus, Job, Queue, Run
from modeling.experiments.uploads import queue_uploads, uploaded_paths
from modeling.metrics import evaluate
from modeling.prediction_tables import read_ranking
from modeling.ranking import Ranking


def site_config(
    method: str, encoder: str | None, seed: int, settings: Mapping[str, object]
) -> RunConfig:
    """What a form or an API call asks for. Unlike a command, it cannot name a path."""
    config = RunConfig.build(method, encoder, seed, settings)
    if isinstance(config.encoder_settings, TransformerSettings):
        check_model_name(config.encoder_settings.model)
    return config


def create_training(
    corpus: Corpus,
    name: str,
    config: RunConfig,
    user: User | None = None,
    corrections: Corrections | None = None,
) -> Job:
    """A run and its job, for `jobs.send` or `runner.run_job`. Corrections are of training pairs."""
    ENCODERS[config.encoder].check_installed()
    if not corpus.summary["train"]["facts"]:
        raise InputError(f"“{corpus}” has no training sentences with a relation other than NA.")
    with (
        files.new_folder("checkpoints") as checkpoints,
        _frozen(corrections, corpus) as verdicts,
        Run.taking_name(name),
    ):
        run = Run.objects.create(
            name=name,
            corpus=corpus,
            method=config.method,
            encoder=config.encoder,
            seed=config.seed,
            settings=config.values(),
            selects=METHODS[config.method].selects,
            created_by=user,
            **verdicts,
        )
        return Job.objects.create(
            kind=Job.Kind.TRAIN,
            queue=Queue.TRAINING,
            run=run,
            scratch=checkpoints,
            arguments={"name": name},
        )


def queue_training(
    corpus: Corpus,
    name: str,
    config: RunConfig,
    user: User | None = None,
    corrections: Corrections | None = None,
) -> Job:
    job = create_training(corpus, name, config, user, corrections)
    jobs.send(job)
    return job


@contextmanager
def _frozen(corrections: Corrections | None, corpus: Corpus) -> Iterator[dict[str, Any]]:
    """The run's fields for a copy of its own, so that every attempt sees the same labels."""
    if corrections is None:
        yield {}
        return
    with files.new_folder("corrections") as folder:
        corrections.save(files.local_path(folder))
        files.publish(folder)
        yield {"corrections": folder, "verdicts": corrections.counts(corpus.open().train)}


def import_run(
    corpus: Corpus,
    path: Path,
    name: str,
    *,
    user_id: int | None = None,
    on_stored: Callable[[Run], None] = lambda run: None,
) -> Run:
    Run.check_new_name(name)
    stored = corpus.open()
    ranking = read_ranking(path, stored)
    with files.new_folder("runs") as folder:
        outcome = store_ranking(stored, ranking, folder)
        with Run.taking_name(name):
            run = Run.objects.create(name=name, corpus=corpus, created_by_id=user_id, **outcome)
            on_stored(run)
    return run


def queue_run_import(corpus: Corpus, upload: files.Upload, name: str, user: User) -> Job:
    Run.check_new_name(name)
    return queue_uploads(
        Job.Kind.IMPORT_RUN, {"table": upload}, name=name, corpus=corpus.name, user_id=user.pk
    )


def import_uploaded_run(attempt: jobs.Attempt) -> None:
    arguments = attempt.job.arguments
    attempt.update(stage="Reading and ranking the predictions")
    import_run(
        Corpus.named(arguments["corpus"]),
        uploaded_paths(attempt.job)["table"],
        arguments["name"],
        user_id=arguments["user_id"],
        on_stored=lambda run: attempt.finish(run=run),
    )


def store_ranking(corpus: StoredCorpus, ranking: Ranking, folder: str) -> dict[str, Any]:
    """Adds the ranking to the folder, and returns the fields that make its run a finished one."""
    ranking.save(files.local_path(folder))
    files.publish(folder)
    return {"folder": folder, "held_out": evaluate(corpus, ranking)}
