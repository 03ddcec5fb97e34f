import json
from functools import partial

import pytest
import torch
from django.core.management import CommandError

from modeling import library
from modeling.config import RunConfig
from modeling.experiments.runs import create_training
from modeling.tables import read_table
from modeling.training.events import TrainingError
from tests.extractors.corpora import SMALL
from tests.samples import row, write_lines

COLUMNS = ["head", "tail", "relation", "score", "rank"]


def cells(path):
    return [each.cells for each in read_table(path, COLUMNS)]


@pytest.mark.django_db(transaction=True)
def test_a_saved_run_scores_its_test_file_as_it_did(command, planted_files, tmp_path):
    """A child process trains it, so it is loaded afresh here."""
    stored, scored, model = (tmp_path / name for name in ("stored.csv", "scored.tsv", "m.zip"))
    command("import_corpus", "c", *(f"--{role}={path}" for role, path in planted_files.items()))
    settings = (f"--set={name}={value}" for name, value in SMALL.items())
    trained = command("train", "c", "--method=pu", "--name=r", *settings)
    command("export_run", "r", "--output", stored)

    command("predict", "r", planted_files["test"], "--output", scored, "--min-score=0")

    assert cells(scored) == cells(stored)
    assert command("import_run", "c", scored, "--name=again")["held_out"] == trained["held_out"]
    command("export_model", "r", "--output", model)
    library.write_facts(library.load(model).predict_file(planted_files["test"], top=9), scored)
    assert cells(scored) == cells(stored)[:9]


def test_labels_are_optional_and_skipped_rows_are_reported(command, trained, tmp_path):
    rows = [row("Ada", "Leeds", None, "Ada born w2 Leeds"), "", row("A", "B", text="only A")]
    rows.append(row("Bo", "Ur", "a label that the run lacks"))
    output = tmp_path / "facts.jsonl"

    told = command("predict", trained, write_lines(tmp_path / "new", rows), "--output", output)

    assert (told["sentences"], told["pairs"], told["skipped"]) == (2, 2, 1)
    [skipped] = told["skipped_rows"]
    assert (skipped["line"], skipped["reason"]) == (3, "the sentence does not name the tail")
    facts = {f["head"]: f for f in map(json.loads, reversed(output.read_text().splitlines()))}
    assert facts.keys() == {"id:Ada", "id:Bo"}
    assert (facts["id:Ada"]["head_name"], facts["id:Ada"]["relation"]) == ("Ada", "born_in")


def test_a_tables_columns_can_be_named(command, trained, tmp_path):
    table = write_lines(tmp_path / "new.csv", ["Who;Where;Said", "Ada;Leeds;Ada born w2 Leeds"])
    columns, output = "--columns=text=Said,head=Who,tail=Where", tmp_path / "facts.xlsx"
    command("predict", trained, table, columns, "--top=1", "--output", output)
    assert [each["relation"] for each in cells(output)] == ["born_in"]


def test_running_out_of_memory_is_explained(command, trained, tmp_path, monkeypatch):
    too_much = partial(torch.empty, 2**60, dtype=torch.uint8)
    monkeypatch.setattr(library.prediction, "predict", lambda *_: too_much())
    new = write_lines(tmp_path / "new", [row("A", "B")])
    with pytest.raises(CommandError, match=r"Out of memory\. Score fewer sentences"):
        command("predict", trained, new, "--output", tmp_path / "facts.csv")
    with pytest.raises(TrainingError, match=r"Out of memory\. Score fewer sentences"):
        library.load(trained.model_path()).predict("<e1>A</e1> met <e2>B</e2>")


def test_a_refusal_says_why_and_loses_nothing(command, trained, run, corpus, tmp_path):
    create_training(corpus, "waiting", RunConfig.build("ave", "cnn", 0, {}))
    new, output = write_lines(tmp_path / "new.csv", [row("A", "B")]), tmp_path / "facts.csv"
    output.write_text("earlier")
    before = new.read_text()
    for arguments, cause in [
        (("predict", run, new, "--output", output), "its predictions were imported"),
        (("export_model", run, "--output", output), "its predictions were imported"),
        (("predict", "waiting", new, "--output", output), "has not finished"),
        (("predict", trained, tmp_path / "absent", "--output", output), "Cannot read"),
        (("predict", trained, new, "--output", new), "would replace new.csv"),
        (("predict", trained, new, "--output", tmp_path / "f.json"), "written as .csv"),
        (("predict", trained, new, "--output", output, "--top=0"), "at least 1"),
    ]:
        with pytest.raises(CommandError, match=cause):
            command(*arguments)
    assert (output.read_text(), new.read_text()) == ("earlier", before)
