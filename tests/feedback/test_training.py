import pytest
from django.core.management import CommandError
from django.urls import reverse

from annotation.judging.feedback import corrected_evaluation, training_corrections
from annotation.judging.models import Study
from annotation.judging.verdicts import on_training_pairs
from annotation.reports.report import build_report
from modeling.config import RunConfig
from modeling.corpus.corrections import Corrections
from modeling.experiments import files
from modeling.experiments.models import Run
from modeling.experiments.runner import run_job
from modeling.experiments.runs import create_training
from modeling.predictions import TrainingDecisions
from tests.acts import judge_truthfully
from tests.api.calls import Caller
from tests.trials import finish, start

COUNTS = {"total": 6, "added": 5, "removed": 1, "simulated": 0}


def test_no_verdict_on_a_test_pair_reaches_training(make_study, make_round, corpus, run, command):
    judge_truthfully(make_study("facts", top=12))
    judge_truthfully(make_study("selector", kind="selector", fresh=True))
    with pytest.raises(CommandError, match="No training pair of “births” has a settled verdict"):
        command("train", corpus, "--method=ave", "--name=new", "--verdicts")
    assert not Run.objects.filter(name="new").exists()

    before = corrected_evaluation(run)
    judge_truthfully(make_round())
    assert corrected_evaluation(run) == before
    verdicts = on_training_pairs(corpus)
    Study.objects.update(kind="training")  # Even then, their pairs are not of the training split.
    assert on_training_pairs(corpus) == verdicts
    assert training_corrections(corpus).counts(corpus.open().train) == COUNTS


def test_the_form_the_command_and_the_api_freeze_the_verdicts(
    make_round, corpus, command, researcher, client_of, django_capture_on_commit_callbacks
):
    judge_truthfully(make_round())
    given = {"corpus": corpus.pk, "method": "ave", "encoder": "cnn", "seed": 0}
    for name, box in {"plain": {}, "form": {"verdicts": "on"}}.items():
        form = given | box | {"name": name}
        client_of(researcher).post(reverse("admin:experiments_run_add"), form)
    Caller(researcher).post("runs/train/", **given, name="api", verdicts=True)
    command("train", corpus, "--method=ave", "--name=command", "--verdicts", "--queue")
    judge_truthfully(make_round("later"))

    assert Run.named("plain").verdicts is None
    for run in map(Run.named, ["form", "api", "command"]):
        frozen = files.local_path(run.corrections)
        assert run.verdicts == Corrections.open(frozen).counts(corpus.open().train) == COUNTS
    assert Caller(researcher).get(f"runs/{run.pk}/")["trained_with"] == COUNTS
    with django_capture_on_commit_callbacks(execute=True):
        run.delete()
    assert not frozen.exists()


def test_it_is_marked_and_no_experiment_takes_it_for_a_plain_run(
    make_round, make_study, corpus, researcher, client_of
):
    judge_truthfully(make_round(), simulated=True)
    config, corrections = RunConfig.build("att", None, 1, {}), training_corrections(corpus)
    finish(create_training(corpus, "corrected", config, corrections=corrections).run)
    run = Run.named("corrected")

    assert start(corpus, configurations=["att"], seeds=[1]).trials.get().run != run
    page = client_of(researcher).get(reverse("admin:experiments_run_change", args=[run.pk]))
    assert "labels removed: 1. Missing facts added: 5. Simulated: 6" in page.text
    assert "Simulated: 6" in build_report(make_study("of it", [run]))["caveats"][0]


@pytest.mark.django_db(transaction=True)
def test_the_training_process_uses_them_and_can_start_the_next_round(
    make_round, make_study, corpus
):
    judge_truthfully(make_round())
    config = RunConfig.build("pu", "cnn", 0, {"epochs": 1, "filters": 4, "min_epoch_batches": 1})
    run_job(create_training(corpus, "new", config, corrections=training_corrections(corpus)).pk)

    run = Run.named("new")
    assert run.job.notes[0] == run.overrides
    assert "40 labelled bags, 24 of them positive" in run.job.log
    assert len(TrainingDecisions.open(run.path()).sentences) == 2 * 20  # Of the distant labels.
    assert make_study("next", [run], kind="training", top=40).tasks.count() == 34
