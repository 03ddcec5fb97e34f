"""Nothing leaves a run that was trained with simulated verdicts without saying so."""

import csv
import json
from zipfile import ZipFile

import pytest

from annotation.judging.feedback import training_corrections
from annotation.reports.formats import FORMATS
from annotation.reports.outline import document_of
from modeling import library
from modeling.config import RunConfig
from modeling.experiments.downloads import facts_response
from modeling.experiments.models import Job, Run
from modeling.experiments.runner import run_job
from modeling.experiments.runs import create_training
from tests.acts import judge_truthfully
from tests.samples import births, write_files

CAVEAT = "trained with simulated verdicts"


def caveats_in(path):
    lines = path.read_text().splitlines()
    rows = csv.DictReader(lines) if path.suffix == ".csv" else map(json.loads, lines)
    return {row.get("caveat") for row in rows}


@pytest.mark.django_db(transaction=True)
def test_every_file_is_marked(make_round, make_study, corpus, command, tmp_path, storage):
    judge_truthfully(make_round(), simulated=True)
    config = RunConfig.build("pu", "cnn", 0, {"epochs": 1, "filters": 4, "min_epoch_batches": 1})
    run_job(create_training(corpus, "new", config, corrections=training_corrections(corpus)).pk)
    run = Run.named("new")
    study = make_study("of it", [run], scope="new")
    judge_truthfully(study)
    sentences = write_files(tmp_path, new=births(range(3)))["new"]
    commands = {
        "run.csv": ["export_run", run],
        "predicted.csv": ["predict", run, sentences],
        "predicted.jsonl": ["predict", run, sentences],
        "facts.csv": ["export_facts", run],
        "cleaned.jsonl": ["export_corpus", corpus, "--cleaned-by", run],
    }

    def caveats():
        for name, arguments in commands.items():
            command(*arguments, "--output", tmp_path / name)
        return [caveats_in(tmp_path / name) for name in commands]

    assert caveats() == [{CAVEAT}] * len(commands)
    assert command("import_run", corpus, tmp_path / "run.csv", "--name=again")["run"] == "again"

    command("export_model", run, "--output", bundle := tmp_path / "model.zip")
    with ZipFile(bundle) as files:
        header = json.loads(files.read("model.json"))
    assert (header["trained_with"]["simulated"], header["caveat"]) == (6, CAVEAT)

    library.load(bundle).save(copy := tmp_path / "copy.zip")
    assert library.load(copy).model.marks == {"trained_with": run.verdicts, "caveat": CAVEAT}

    library.load(bundle).predict_file(sentences).save(storage / "scored")
    job = Job(predictor=run, folder="scored", arguments={"name": "new"})
    assert json.loads(b"".join(facts_response(job, "facts.jsonl")).splitlines()[0])["caveat"]

    report = csv.DictReader(FORMATS["csv"].render(document_of(study)).splitlines())
    assert {row["trained_with_simulated_verdicts"] for row in report} == {"new"}

    Run.objects.filter(pk=run.pk).update(verdicts=run.verdicts | {"simulated": 0})
    assert caveats() == [{None}] * len(commands)
