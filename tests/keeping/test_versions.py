"""Each stored format says its version, and a later one is refused."""

import json
from zipfile import ZipFile

import pytest

from dsre_app.demo.project import RESEARCHER, demo_sign_ins
from modeling.bundle import read_model
from modeling.corpus import Corpus
from modeling.corpus.corrections import Corrections
from modeling.errors import InputError
from modeling.facts import Facts
from modeling.predictions import Predictions, TrainingDecisions, TrainingScores
from modeling.ranking import Ranking
from tests.keeping.saved import SAVED

READERS = {
    "corpus.json": Corpus.open,
    "corpus/corpus.json": Facts.open,
    "corrections.json": Corrections.open,
    "facts.json": Facts.open,
    "model.json": read_model,
    "predictions.json": Predictions.open,
    "predictions/predictions.json": Facts.open,
    "ranking.json": Ranking.open,
    "ranking/ranking.json": Facts.open,
    "training/decisions.json": TrainingDecisions.open,
    "training_scores/scores.json": TrainingScores.open,
}


def test_every_header_of_a_saved_project_is_checked(tmp_path):
    with ZipFile(max(SAVED.glob("*.dsre"))) as backup:
        backup.extractall(tmp_path)
    checked = set()
    for folder in tmp_path.glob("files/*/*"):
        headers = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*.json")}
        assert headers, folder
        for name, path in headers.items():
            READERS[name](folder)
            header = json.loads(path.read_bytes())
            for content, cause in (header | {"format_version": 99}, "newer DSRE"), ([], "damaged"):
                path.write_text(json.dumps(content))
                with pytest.raises(InputError, match=cause):
                    READERS[name](folder)
            path.write_text(json.dumps(header))
            checked.add(name)
    assert checked == READERS.keys()


def test_the_demos_sign_ins_have_a_version(db, home):
    path, sign_ins = home / "demo-passwords.json", demo_sign_ins()
    assert json.loads(path.read_bytes()) == {"format_version": 1} | sign_ins
    path.write_text(json.dumps(sign_ins))  # As they were first stored.
    assert demo_sign_ins() == sign_ins
    path.unlink()
    assert demo_sign_ins()[RESEARCHER] == "(not known here)"
    path.write_text('{"format_version": 2}')
    with pytest.raises(InputError, match="newer DSRE"):
        demo_sign_ins()
