import io
import json
import os

import numpy as np
import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from hypothesis import settings as hypothesis_settings

from annotation.judging.design import Design
from annotation.judging.studies import create_study
from modeling.experiments import files
from modeling.experiments.corpora import import_corpus
from modeling.experiments.models import Run
from modeling.experiments.runs import store_ranking
from modeling.predictions import Decision, Predictions
from modeling.ranking import Ranking
from tests.samples import births, scores_in_order, write_files

# Tensors this small gain nothing from a second thread, and lose much on a busy machine.
os.environ["OMP_NUM_THREADS"] = "1"

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--only-servers", action="store_true", help="leave out tests that use no database or broker"
    )


def pytest_collection_modifyitems(config, items):
    def uses_a_server(item):
        fixtures = {"db", "transactional_db", "project", "empty_project"}.intersection(
            item.fixturenames
        )
        return fixtures or item.get_closest_marker("django_db")

    if config.getoption("--only-servers"):
        items[:] = filter(uses_a_server, items)


@pytest.fixture
def storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    return settings.MEDIA_ROOT


@pytest.fixture
def researcher(db):
    return User.objects.create(username="researcher", is_staff=True, is_superuser=True)


@pytest.fixture
def first(db):
    return User.objects.create(username="first")


@pytest.fixture
def second(db):
    return User.objects.create(username="second")


@pytest.fixture
def outsider(db):
    return User.objects.create(username="outsider")


@pytest.fixture
def client_of():
    def signed_in(user):
        client = Client()
        client.force_login(user)
        return client

    return signed_in


@pytest.fixture
def command(db, storage):
    """Runs a command with --json, and returns what it printed."""

    def run(*arguments):
        printed = io.StringIO()
        call_command(*map(str, arguments), "--json", stdout=printed, stderr=io.StringIO())
        return json.loads(printed.getvalue())

    return run


@pytest.fixture
def corpus(db, storage, tmp_path):
    """Test pairs 0 to 11. The descriptions of 1 and 3, both NA, name their towns."""
    descriptions = [{"name": f"Person{n}", "description": f"Of Town{n}."} for n in (1, 3)]
    paths = write_files(
        tmp_path, train=births(range(100, 140)), test=births(range(12)), descriptions=descriptions
    )
    return import_corpus("births", paths)


@pytest.fixture
def make_run(corpus):
    """A finished run that ranks the given people first, and selects sentences with `selecting`."""

    def make(name, people=(), selecting=None):
        stored = corpus.open()
        scores = scores_in_order(stored, list(people))
        with files.new_folder("runs") as folder:
            if selecting:
                decisions = np.zeros((stored.test.sentence_count, 2), dtype=np.uint8)
                for pair in range(stored.test.pair_count):
                    bag = list(stored.test.bag(pair))
                    chosen = [each for each in bag if selecting in stored.test.texts[each]]
                    visit = [each for each in bag if "visited" in stored.test.texts[each]]
                    decisions[chosen or visit, 1] = (
                        Decision.SELECTED if chosen else Decision.FALLBACK
                    )
                Predictions(scores, decisions).save(files.local_path(folder))
            ranking = Ranking.from_scores(stored.test, stored.relations, scores)
            outcome = store_ranking(stored, ranking, folder)
        return Run.objects.create(name=name, corpus=corpus, selects=bool(selecting), **outcome)

    return make


@pytest.fixture
def run(make_run):
    return make_run("secret-system", selecting="born")


@pytest.fixture
def make_study(run, first, second):
    def make(name="study", runs=None, annotators=None, adjudicator=None, **design):
        return create_study(
            name,
            runs or [run],
            annotators or [first, second],
            Design(**{"top": 6, **design}),
            adjudicator=adjudicator,
        )

    return make


@pytest.fixture
def study(make_study):
    """People 0 to 5. The sentences bear out 0, 1, 3 and 4; the knowledge base has 0, 2 and 4."""
    return make_study()
