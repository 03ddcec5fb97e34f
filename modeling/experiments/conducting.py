"""Starting, advancing, cancelling and retrying experiments.

Experiments share runs, so all of this happens under one lock for each corpus. A run finishes under
it too, and in the same transaction gives any grid that waited for it its winner.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count

from django.contrib.auth.models import User
from django.db import transaction

from modeling.config import RunConfig
from modeling.config.settings import FOLDS
from modeling.experiments import jobs
from modeling.experiments.models import Corpus, Experiment, Job, Run, Trial
from modeling.experiments.naming import MAX_NAME_LENGTH
from modeling.experiments.plans import Plan
from modeling.experiments.runs import queue_training
from modeling.experiments.standing import Standing

_NAME_IN_RUN_NAMES = 40  # Letters, so that the label has room too.


def start_experiment(corpus: Corpus, name: str, plan: Plan, user: User | None = None) -> Experiment:
    experiment = plan.draft()
    experiment.name, experiment.corpus, experiment.created_by = name, corpus, user
    with Experiment.taking_name(name), _locked(corpus.pk):
        experiment.save()
        _add_trials(experiment, _first_trials(experiment))
        _choose_winner(experiment.pk)  # All of a grid's runs may be there already.
    return experiment


@contextmanager
def finishing(run: Run) -> Iterator[None]:
    """The transaction in which to store a run's result."""
    with _locked(run.corpus_id):
        yield
        waiting = Experiment.objects.filter(
            pk__in=run.trials.filter(tuning=True).values("experiment")
        )
        for experiment in waiting.select_for_update().only("pk"):  # Against its deletion.
            _choose_winner(experiment.pk)


def cancel_experiment(experiment: Experiment) -> None:
    """Spares the runs that a researcher started alone, or that another experiment waits for."""
    with _locked(experiment.corpus_id):
        if not Standing.of(experiment.pk).running:
            return
        Experiment.objects.filter(pk=experiment.pk).update(cancelled=True)
        own = Job.objects.filter(
            state__in=Job.ACTIVE, run__by_experiment=True, run__trials__experiment=experiment
        )
        for job in own.exclude(run__trials__experiment__cancelled=False).only("pk"):
            jobs.cancel(job.pk)


def retry_experiment(experiment: Experiment) -> None:
    """Trains again whatever failed or was cancelled, unless its like has been trained since."""
    with _locked(experiment.corpus_id):
        Experiment.objects.filter(pk=experiment.pk).update(cancelled=False)
        standing, reusable = Standing.of(experiment.pk), _Reusable(experiment.corpus)
        for trial in standing.trials:
            if trial.run not in standing.spent:
                continue
            if twin := reusable.like(_config_of(experiment, trial)):
                Trial.objects.filter(pk=trial.pk).update(run=twin)
            else:
                jobs.restart(trial.run.job)
                jobs.send(trial.run.job)
        _choose_winner(experiment.pk)


@contextmanager
def _locked(corpus_id: int) -> Iterator[None]:
    """On SQLite, the transaction itself is the lock."""
    with transaction.atomic():
        Corpus.objects.select_for_update(no_key=True).only("pk").get(pk=corpus_id)
        yield


def _first_trials(experiment: Experiment) -> list[Trial]:
    """Seed by seed, so that a table has a figure in every row early on."""
    if experiment.tuning == Experiment.Tuning.FOLDS:
        rounds = [(experiment.seeds[0], fold) for fold in range(1, FOLDS + 1)]
    else:
        rounds = [(seed, 0) for seed in experiment.seeds]
    return [
        Trial(configuration=number, seed=seed, fold=fold, tuning=bool(experiment.tuning))
        for seed, fold in rounds
        for number in range(len(experiment.configurations))
    ]


def _choose_winner(experiment_id: int) -> None:
    """Without cross-validation, the winner's runs are found among those that chose it."""
    standing = Standing.of(experiment_id)
    experiment, best = standing.experiment, standing.best_point
    if best is not None and not standing.results and not experiment.cancelled:
        _add_trials(experiment, [Trial(configuration=best, seed=s) for s in experiment.seeds])


def _add_trials(experiment: Experiment, trials: Iterable[Trial]) -> None:
    reusable = _Reusable(experiment.corpus)
    for trial in trials:
        trial.experiment = experiment
        config = _config_of(experiment, trial)
        trial.run_id = reusable.like(config) or _queue(trial, config)
        trial.save()


def _config_of(experiment: Experiment, trial: Trial) -> RunConfig:
    planned = experiment.configurations[trial.configuration]
    settings = planned["settings"] | {"fold": trial.fold}
    return RunConfig.from_record(planned | {"seed": trial.seed, "settings": settings})


def _queue(trial: Trial, config: RunConfig) -> int:
    experiment = trial.experiment
    job = queue_training(experiment.corpus, _free_name(trial), config, experiment.created_by)
    run = Run.objects.filter(job=job)
    run.update(by_experiment=True)
    return run.values_list("pk", flat=True).get()


def _free_name(trial: Trial) -> str:
    stem = f"{trial.experiment.name[:_NAME_IN_RUN_NAMES]}: {trial.label}"
    endings = (f", {trial.round}" + (f" ({n})" if n > 1 else "") for n in count(1))
    names = (stem[: MAX_NAME_LENGTH - len(ending)] + ending for ending in endings)
    return next(name for name in names if not Run.objects.filter(name=name).exists())


class _Reusable:
    """A corpus's finished and active runs, the finished first, but none that verdicts corrected."""

    def __init__(self, corpus: Corpus) -> None:
        runs = corpus.runs.filter(job__state__in=(Job.State.DONE, *Job.ACTIVE), corrections="")
        self._runs = defaultdict(list)
        for pk, settings, *kind in runs.order_by("-folder", "pk").values_list(
            "pk", "settings", "method", "encoder", "seed"
        ):
            self._runs[tuple(kind)].append((pk, settings))

    def like(self, config: RunConfig) -> int | None:
        values, alike = config.values(), self._runs[config.method, config.encoder, config.seed]
        return next((pk for pk, settings in alike if settings == values), None)
